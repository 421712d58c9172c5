-- Which executables and libraries is the time in?
--
-- column coverage_pct: the module's share of all samples
-- column clock_s: the time of the thread that spends longest in it
-- column estimated: true without figures per thread: clock_s is then its functions' sum, at most the wall time
-- column hottest: its function with the longest slowest thread
-- versions: latest
-- needs functions: a table of functions
-- subject: module, hottest
-- context: app, report, run, estimated
-- optional: estimated, app, functions, run
-- chart bar: x=module y=coverage_pct by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, module, coverage_pct, clock_s, functions, hottest, estimated
FROM _modules('seen_runs') JOIN (SELECT app, report, run, family, version, run_index FROM seen_runs)
    USING (app, report, run)
ORDER BY family, version, run_index, run, app, clock_s DESC NULLS LAST, coverage_pct DESC, module
