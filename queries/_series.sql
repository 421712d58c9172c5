-- The points of each scaling series, each with the series' baseline.
--
-- A report with several worker counts is a series. Unless it was asked for by name or among all versions,
-- it shares that with what is seen of its family. The other reports of an app form one together.
-- A series with only one number of workers has no rows.
--
-- pooled: whether all reports of an app form one series
-- versions: as in _seen
-- column wall_s: the median over the point's repeats
-- column series: equal for the points of one series within an app
-- column base: the baseline, which is the fastest point of those with the fewest workers
-- column scaling: strong or weak as the point's report states, or else as the baseline's does; NULL if neither does
-- column n: workers over the baseline's
CREATE OR REPLACE TEMP MACRO _series(pooled, versions := 'all') AS TABLE
WITH timed AS (
    SELECT app, report, run, family, version, run_index, workers, median_wall_s AS wall_s, wall_estimated, thread_sum_s,
           setup_key, cpu, scaling, named OR versions::VARCHAR = 'all' AS apart,
           min(workers) OVER own < max(workers) OVER own AS several
    FROM _points(versions, true)
    WHERE workers > 0 AND median_wall_s > 0
    WINDOW own AS (PARTITION BY app, report)
), sweeps AS (
    SELECT app, family FROM runs JOIN reports USING (report)
    WHERE workers > 0 AND wall_s > 0 AND NOT pooled AND versions::VARCHAR <> 'all'
    GROUP BY app, family, report HAVING min(workers) < max(workers)
), points AS (
    SELECT *, CASE WHEN apart AND several AND NOT pooled THEN {'family': family, 'version': version}
                   WHEN swept THEN {'family': family, 'version': 0}
                   ELSE {'family': '', 'version': 0} END AS series
    FROM timed LEFT JOIN (SELECT DISTINCT *, true AS swept FROM sweeps) USING (app, family)
), based AS (
    SELECT *, max(workers) OVER (PARTITION BY app, series) AS most_workers,
           first_value({'report': report, 'run': run, 'workers': workers, 'wall_s': wall_s,
                        'thread_sum_s': thread_sum_s, 'setup_key': setup_key, 'cpu': cpu, 'scaling': scaling})
               OVER (PARTITION BY app, series ORDER BY workers, wall_s, family, version, run) AS base
    FROM points
)
SELECT * REPLACE (coalesce(scaling, base.scaling) AS scaling), workers / base.workers AS n
FROM based WHERE most_workers > base.workers
