-- How has each application's wall time changed over time?
--
-- Repeats count by their median. A run is compared with the one before it that
-- has the same number of workers.
--
-- column measured_at: when the experiment began or, for a lone table, when it was loaded
-- column change_pct: the wall time against that of the run before
-- column best_s: the shortest wall time so far
-- versions: all
-- needs runs WHERE wall_s IS NOT NULL: a wall time
-- optional: repeats, best_s, run, app
-- chart line: x=measured_at y=wall_s by=app,workers
SELECT app, report, run, coalesce(started_at, date_trunc('second', loaded_at)) AS measured_at,
       workers, repeats, median_wall_s AS wall_s,
       100 * (median_wall_s / nullif(lag(median_wall_s) OVER alike, 0) - 1) AS change_pct,
       min(median_wall_s) OVER alike AS best_s
FROM _points() JOIN (SELECT report, loaded_at FROM reports) USING (report)
WHERE median_wall_s IS NOT NULL
WINDOW alike AS (PARTITION BY app, workers
                 ORDER BY coalesce(started_at, loaded_at), loaded_at, family, version, run_index, run)
ORDER BY app, coalesce(started_at, loaded_at), loaded_at, family, version, run_index, run
