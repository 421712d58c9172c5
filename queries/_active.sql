-- How long the workers of each run were active. A run without a wall time or workers has no row.
--
-- of_runs: the name of the table of runs to take
-- column wall_s, workers: those of the run
-- column mean_s: the mean active time of a worker, at most the wall time; NULL if the report has no such seconds
-- column idle_s: the busiest worker's active time less the mean; NULL unless samples tell the workers apart
-- column unsampled_s: the wall time less the busiest worker's active time; NULL where idle_s is
CREATE OR REPLACE TEMP MACRO _active(of_runs := 'runs') AS TABLE
WITH implied AS (
    -- A lone table states no profiled time, but its functions' times are shares of it.
    SELECT app, report, run, 100 * _sum(time_s) / _sum(coverage_pct) AS implied_s
    FROM functions SEMI JOIN (FROM query_table(of_runs) WHERE wall_estimated AND profiled_s IS NULL)
        USING (app, report, run)
    WHERE time_s >= 0 AND coverage_pct > 0
    GROUP BY app, report, run
), timed AS (
    -- Its wall time is estimated by that same time, so a small difference is rounding.
    SELECT * REPLACE (coalesce(profiled_s, if(1.02 * implied_s > wall_s, wall_s, implied_s)) AS profiled_s)
    FROM query_table(of_runs) LEFT JOIN implied USING (app, report, run)
    WHERE wall_s > 0 AND workers > 0
), measured AS (
    SELECT app, report, run, wall_s, workers, profiled_s, sample_period_s,
           -- An estimate of the threads' time is too high, so the longest thread bounds it.
           CASE WHEN thread_sum_s >= 0 AND thread_sum_estimated AND workers_estimated IS NOT TRUE
                    THEN least(thread_sum_s / workers, profiled_s, wall_s)
                WHEN thread_sum_s >= 0 THEN least(thread_sum_s / workers, wall_s)
                WHEN workers = 1 AND profiled_s >= 0 THEN least(profiled_s, wall_s) END AS mean_s,
           -- Helper threads, and threads that follow each other, can lift the mean above the longest thread.
           CASE WHEN sample_period_s IS NOT NULL AND profiled_s IS NOT NULL AND mean_s IS NOT NULL
                THEN least(greatest(profiled_s, mean_s), wall_s) END AS busiest_s
    FROM timed
)
SELECT app, report, run, wall_s, workers, mean_s, busiest_s - mean_s AS idle_s, wall_s - busiest_s AS unsampled_s
FROM measured
