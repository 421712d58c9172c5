-- How has the wall time changed from one report to the next?
--
-- A series is the versions of one name, or else the reports with one setup_key and the same
-- workers. Repeats count by their median, and an execution that several reports hold counts once.
--
-- column series: the name whose versions these are, or else the app; x8 is for 8 workers, and # starts a setup_key
-- column nth: the report's place in its series: by version, or else by date
-- column measured_at: when the experiment began or, for a lone table, when it was loaded
-- column change_pct: the wall time against that of the run before it in the series
-- column best_s: the shortest wall time so far
-- column lasting: what the query changes finds here: the run's change, and the function that explains most, if that
--     is a quarter of it or more
-- versions: all
-- needs runs WHERE wall_s IS NOT NULL: a wall time
-- context: series, app, report, run
-- optional: nth, repeats, best_s, run, app, workers, measured_at
-- chart line: x=measured_at y=wall_s each=series order=nth mark=lasting label=report
WITH all_nights AS MATERIALIZED (FROM _nights()),
marks AS (
    SELECT series, nth, concat_ws(' ', min(printf('%+.1f%%', delta_pct)) FILTER (kind = 'run'),
                                  coalesce(arg_min(name, place) FILTER (explains), 'unexplained')) AS lasting
    FROM _changes('all_nights') GROUP BY series, nth
)
SELECT app, report, run, measured_at, workers, repeats, wall_s,
       100 * (wall_s / nullif(lag(wall_s) OVER so_far, 0) - 1) AS change_pct,
       min(wall_s) OVER so_far AS best_s, series, nth, lasting
FROM all_nights LEFT JOIN marks USING (series, nth)
WHERE wall_s IS NOT NULL
WINDOW so_far AS (PARTITION BY series ORDER BY nth)
ORDER BY series, nth
