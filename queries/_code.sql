-- Each function of a run together with its clones and outlined parts: a row for each code_key.
--
-- wanted: the name of a table with the app, report, run and code_key of the code to take
-- column function, module: the least of the parts' names, which is the function's own if that was sampled
-- column config: that of the run
-- column role: that of the part with most time on the clock
-- column active_threads: the threads that ran that part
-- column clock_s, work_s, mean_s, wall_pct: the sums of the measures of _functions
CREATE OR REPLACE TEMP MACRO _code(wanted) AS TABLE
SELECT app, report, run, config, code_key, min(function) AS function, min(module) AS module,
       _top(role, clock_s) AS role, _top(active_threads, clock_s) AS active_threads,
       _sum(clock_s) AS clock_s, _sum(work_s) AS work_s, _sum(mean_s) AS mean_s, _sum(wall_pct) AS wall_pct
FROM _functions()
SEMI JOIN query_table(wanted) USING (app, report, run, code_key)
GROUP BY app, report, run, config, code_key
