-- Which executables and libraries is the time in?
--
-- column coverage_pct: the module's share of all samples
-- column clock_s: the sum of its functions' slowest threads, at most the wall time; an upper estimate
-- column hottest: its function with the longest slowest thread
-- versions: latest
-- needs functions: a table of functions
-- optional: app, functions, run
-- chart bar: x=module y=coverage_pct by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, module, _sum(coverage_pct) AS coverage_pct,
       CASE WHEN _sum(clock_s) IS NOT NULL THEN least(_sum(clock_s), any_value(wall_s)) END AS clock_s,
       count(*) AS functions, _top(short_name, clock_s) AS hottest
FROM _functions('seen_runs')
GROUP BY app, report, run, family, version, run_index, module
ORDER BY family, version, run_index, run, app, clock_s DESC NULLS LAST, coverage_pct DESC, module
