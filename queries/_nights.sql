-- The points of each series in time: one for each configuration of a report, with its repeats as one.
--
-- A series is the versions of one name, in their order. Where they hold several runs, or take turns with their
-- numbers of workers, there is one for each number. The other reports form a series for each setup_key and number
-- of workers, in the order of their dates. Configurations of one experiment are never in the same series.
-- An execution that several reports hold counts once.
--
-- column series: a name for the series, which no other has
-- column nth: the point's place in its series, from 1
-- column nights: how many points the series has
-- column wall_s: the median over the repeats
-- column measured_at: when the experiment began or, if that is unknown, when it was loaded
CREATE OR REPLACE TEMP MACRO _nights() AS TABLE
WITH executions AS MATERIALIZED (
    SELECT app, report, run, run_index, config, family, version, workers, setup_key, started_at, loaded_at, tags, tool,
           event, unit, cost, sample_period_s, wall_s, median_wall_s, repeats, is_median,
           coalesce(started_at::VARCHAR, content_hash || run) AS origin,
           min(version) OVER (PARTITION BY family) < max(version) OVER (PARTITION BY family) AS is_versioned,
           min(started_at) OVER (PARTITION BY report) < max(started_at) OVER (PARTITION BY report) AS is_comparison
    FROM _ranked_runs() JOIN (SELECT report, loaded_at, tags, tool, content_hash FROM reports) USING (report)
), preferred AS MATERIALIZED (
    SELECT *, dense_rank() OVER (ORDER BY is_versioned DESC, is_comparison, repeats DESC, loaded_at, family, version)
               AS preference
    FROM executions
), points AS (
    -- A run is left out if a preferred one of the same origin has its wall time, to the two decimals of a comparison's
    -- pages. A name keeps all its versions, but for what its comparisons repeat.
    -- switches marks a version with other workers than the last. More of those than counts of workers take turns.
    SELECT *, count(*) OVER (PARTITION BY report) AS configs,
           count(*) OVER (PARTITION BY report, workers, CASE WHEN NOT is_versioned THEN (setup_key, started_at) END)
               AS rivals,
           count(*) OVER (PARTITION BY report, workers, config) AS apps,
           version > min(version) OVER own AND workers IS DISTINCT FROM lag(workers) OVER own AS switches
    FROM (FROM preferred WHERE is_median) own_run
    ANTI JOIN preferred other
        ON other.app = own_run.app AND other.origin = own_run.origin AND other.preference < own_run.preference
        AND (abs(other.wall_s - own_run.wall_s) < 0.0051 OR coalesce(other.wall_s, own_run.wall_s) IS NULL)
        AND (own_run.is_comparison OR other.workers IS NOT DISTINCT FROM own_run.workers)
        AND (NOT own_run.is_versioned OR own_run.is_comparison AND other.family = own_run.family)
    WINDOW own AS (PARTITION BY family ORDER BY version, run_index, run)
), divided AS (
    SELECT *, NOT is_versioned OR max(configs) OVER own > 1
               OR count_if(switches) OVER own > count(DISTINCT workers) OVER own AS by_workers,
           CASE WHEN is_versioned THEN max(rivals) OVER (PARTITION BY family, workers) ELSE rivals END > 1 AS by_config,
           is_versioned AND max(apps) OVER own > 1 AS by_app
    FROM points
    WINDOW own AS (PARTITION BY family)
), named AS (
    -- Undated runs side by side, as in a saved table, have labels that mean nothing in another report.
    SELECT *, is_versioned OR by_config AND started_at IS NULL AS by_name,
           CASE WHEN NOT is_versioned THEN setup_key END AS setup,
           concat_ws(' ', CASE WHEN by_name THEN family END, CASE WHEN by_app OR NOT by_name THEN app END,
                     CASE WHEN by_config THEN config END, CASE WHEN by_workers THEN 'x' || workers END) AS title
    FROM divided
), distinguished AS (
    -- Set-ups that would have the same name get the start of their key.
    SELECT *, concat(title, CASE WHEN count(DISTINCT coalesce(setup, '')) OVER (PARTITION BY title) > 1
                                 THEN ' #' || left(setup, 6) END) AS series
    FROM named
)
SELECT series, app, report, run, workers, repeats, median_wall_s AS wall_s, tags, tool, event, unit, cost,
       sample_period_s, coalesce(started_at, date_trunc('second', loaded_at)) AS measured_at,
       row_number() OVER (PARTITION BY series ORDER BY CASE WHEN is_versioned THEN version END,
                          coalesce(started_at, loaded_at), loaded_at, family, run_index, run) AS nth,
       count(*) OVER (PARTITION BY series) AS nights
FROM distinguished
