-- Which loops cost most on the clock?
--
-- column clock_s: the slowest thread's time in the loop, without nested loops; time_s if the report lacks that
-- column wall_pct: clock_s as a share of the wall time
-- column threads: how many threads ran it
-- versions: latest
-- needs loops: a table of loops
-- optional: app, module, level, coverage_pct, vectorization_pct, threads, run
-- chart bar: x=loop_id,function y=wall_pct,coverage_pct by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, loop_id, function, location, module, level, clock_s, wall_pct, coverage_pct,
       active_threads AS threads, vectorization_pct
FROM _loops('seen_runs')
ORDER BY wall_pct DESC NULLS LAST, clock_s DESC NULLS LAST, coverage_pct DESC, loop_id,
         family, version, run, app, module, function, location, level, threads, vectorization_pct
