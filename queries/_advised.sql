-- The runs to advise on, with only the columns that advice needs: each one more slows every plan that it is in.
--
-- versions: as in _seen
-- which: largest for the run that stands for each report, or all; anything else is an error. sides is like
--     largest, but has every configuration with as many workers, and every one of a comparison of experiments
-- column ranks: the processes, and 1 if those are unknown
-- column base: the run, workers, setup_key and thread_sum_s of the same report's smallest run
-- column law: strong or weak; unless the report states it, another command or input may be a larger problem
CREATE OR REPLACE TEMP MACRO _advised(versions, which) AS TABLE
WITH ranked AS (
    SELECT app, report, run, run_index, family, version, config, workers, processes, threads, configured_workers,
           observed_threads, workers_estimated, wall_s, wall_estimated, profiled_s, thread_sum_s, thread_sum_estimated,
           sample_period_s, cost, unit, scaling, setup_key, started_at, is_median, size_rank,
           coalesce(wall_s > 0, false) AS is_timed
    FROM _ranked_runs(versions)
), picked AS (
    SELECT *, arg_min({'run': run, 'workers': workers, 'setup_key': setup_key, 'thread_sum_s': thread_sum_s},
                      (NOT is_timed, NOT is_median, workers, wall_s, run_index, run)) OVER own AS base
    FROM ranked
    WINDOW own AS (PARTITION BY app, report)
    QUALIFY CASE lower(which) WHEN 'largest' THEN size_rank = 1 WHEN 'all' THEN true
                 WHEN 'sides' THEN is_median AND (
                     (workers, is_timed) IS NOT DISTINCT FROM arg_min((workers, is_timed), size_rank) OVER own
                     OR min(started_at) OVER own < max(started_at) OVER own)
                 ELSE error('which is largest, sides or all, not ' || which) END
)
SELECT *, greatest(processes, 1) AS ranks,
       coalesce(scaling, if(setup_key IS NOT DISTINCT FROM base['setup_key'], 'strong', 'weak')) AS law
FROM picked
