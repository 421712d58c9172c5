-- Which executables and libraries is the time in?
--
-- column coverage_pct: the module's share of all samples
-- column clock_s: the time of the thread that spends longest in it
-- column estimated: true without figures per thread: clock_s is then its functions' sum, at most the wall time
-- column hottest: its function with the longest slowest thread; NULL if that may be only a library's nearest symbol
-- versions: latest
-- needs functions: a table of functions
-- subject: module, hottest
-- context: app, report, run, estimated
-- optional: estimated, app, functions, run
-- chart bar: x=module y=coverage_pct by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen),
trusted AS (
    SELECT DISTINCT app, report, run, module AS its_module, short_name
    FROM functions SEMI JOIN seen_runs USING (app, report, run)
    WHERE _is_true_name(role, file, module, short_name)
)
SELECT app, report, run, module, coverage_pct, clock_s, functions,
       (SELECT short_name FROM trusted t
        WHERE t.report = m.report AND t.run = m.run AND its_module IS NOT DISTINCT FROM module
              AND short_name = m.hottest) AS hottest,
       estimated
FROM _modules('seen_runs') m JOIN (SELECT app, report, run, family, version, run_index FROM seen_runs)
    USING (app, report, run)
ORDER BY family, version, run_index, run, app, clock_s DESC NULLS LAST, coverage_pct DESC, module
