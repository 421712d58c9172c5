-- The runs to advise on.
--
-- versions: as in _seen, whose columns it has
-- which: largest for the run that stands for each report, or all; anything else is an error. sides is like
--     largest, but has every configuration with as many workers, and every one of a comparison of experiments
-- column ranks: the processes, and 1 if those are unknown
-- column base: the run and workers of the same report's smallest run
-- column law: strong or weak; unless the report states it, another command or input may be a larger problem
CREATE OR REPLACE TEMP MACRO _advised(versions, which) AS TABLE
SELECT *, greatest(processes, 1) AS ranks,
       first_value({'run': run, 'workers': workers, 'setup_key': setup_key}) OVER (
           PARTITION BY app, report ORDER BY coalesce(wall_s > 0, false) DESC, is_median DESC, workers, wall_s,
                                             run_index, run) AS base,
       coalesce(scaling, if(setup_key IS NOT DISTINCT FROM base['setup_key'], 'strong', 'weak')) AS law
FROM _ranked_runs(versions)
QUALIFY CASE lower(which) WHEN 'largest' THEN size_rank = 1 WHEN 'all' THEN true
             WHEN 'sides' THEN is_median AND (
                 (workers, coalesce(wall_s > 0, false)) IS NOT DISTINCT FROM
                     arg_min((workers, coalesce(wall_s > 0, false)), size_rank) OVER (PARTITION BY app, report)
                 OR min(started_at) OVER (PARTITION BY app, report) < max(started_at) OVER (PARTITION BY app, report))
             ELSE error('which is largest, sides or all, not ' || which) END
