-- Which functions cost most on the clock?
--
-- Functions are ranked by their slowest thread. Coverage would hide serial code,
-- since idle threads are not sampled. Shares of the wall time can add up to more
-- than 100, because different threads may be the slowest in different functions.
--
-- column clock_s: the slowest thread's time in the function, without its callees
-- column wall_pct: clock_s as a share of the wall time
-- column threads: how many threads ran it
-- column basis: where clock_s is from: the first of max_thread_s, time_s and avg_thread_s that the report has
-- column location: its file and lines; where those lie far apart, as with inlined callees, the cluster with most lines
-- ignores: calls
-- versions: latest
-- needs functions: a table of functions
-- optional: app, coverage_pct, module, threads, run
-- chart bar: x=function y=wall_pct,coverage_pct by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, function, module, clock_s, wall_pct, coverage_pct, active_threads AS threads,
       CASE WHEN max_thread_s IS NOT NULL THEN 'max_thread_s' WHEN time_s IS NOT NULL THEN 'time_s'
            WHEN avg_thread_s IS NOT NULL THEN 'avg_thread_s' END AS basis,
       location
FROM _functions('seen_runs')
ORDER BY wall_pct DESC NULLS LAST, clock_s DESC NULLS LAST, coverage_pct DESC,
         family, version, run, app, origin_line, module, function, threads, basis, location
