-- Which executables and libraries is the time in?
--
-- column coverage_pct: the module's share of all samples
-- column clock_s: the sum of its functions' slowest threads, at most the wall time; an upper estimate
-- column hottest: its function with the longest slowest thread
-- needs functions: a table of functions
-- optional: app, functions, run
-- chart bar: x=module y=coverage_pct by=report,run
SELECT app, report, run, module, sum(coverage_pct) AS coverage_pct,
       CASE WHEN sum(clock_s) IS NOT NULL THEN least(sum(clock_s), any_value(wall_s)) END AS clock_s,
       count(*) AS functions, arg_max(short_name, clock_s) AS hottest
FROM _functions()
GROUP BY app, report, run, run_index, module
ORDER BY report, run_index, clock_s DESC NULLS LAST, coverage_pct DESC, module
