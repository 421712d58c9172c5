-- The points of each scaling series, with its baseline: the fastest of those with the fewest workers.
-- A report with several worker counts is a series. The other reports of an app
-- form one together; with pooled, all its reports do. n is workers over the baseline's.
CREATE OR REPLACE TEMP MACRO _series(pooled) AS TABLE
WITH points AS (
    SELECT app, report, run, run_index, workers, median_wall_s AS wall_s, wall_estimated, thread_sum_s, command, dataset,
           CASE WHEN NOT pooled AND min(workers) OVER own < max(workers) OVER own THEN report ELSE '' END AS series
    FROM _points()
    WHERE workers > 0 AND median_wall_s > 0
    WINDOW own AS (PARTITION BY app, report)
), based AS (
    SELECT *, max(workers) OVER (PARTITION BY app, series) AS most_workers,
           first_value({'report': report, 'run': run, 'workers': workers, 'wall_s': wall_s, 'thread_sum_s': thread_sum_s,
                        'command': command, 'dataset': dataset})
               OVER (PARTITION BY app, series ORDER BY workers, wall_s, report, run) AS base
    FROM points
)
SELECT *, workers / base.workers AS n FROM based WHERE most_workers > base.workers
