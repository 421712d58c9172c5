-- Each function of a run together with its clones and outlined parts: a row for each code_key.
--
-- wanted: the name of a table with the app, report, run and code_key of the code to take
-- column function: the name in its key, which is the same whichever parts were sampled
-- column module: the least of the parts' modules
-- column config: that of the run
-- column role: that of the part with most time on the clock
-- column active_threads: the threads that ran that part
-- column clock_s, work_s, mean_s, wall_pct: the sums of the measures of _functions. Different threads may run
--     different parts at once, so no sum on the clock goes beyond the wall time.
CREATE OR REPLACE TEMP MACRO _code(wanted) AS TABLE
SELECT app, report, run, config, code_key,
       if(ends_with(code_key, ':unknown function'), min(function), code_key[strpos(code_key, ':') + 1:]) AS function,
       min(module) AS module, _top(role, clock_s) AS role, _top(active_threads, clock_s) AS active_threads,
       least(_sum(clock_s), max(greatest(clock_s, wall_s)) FILTER (clock_s + wall_s >= 0)) AS clock_s,
       _sum(work_s) AS work_s, _sum(mean_s) AS mean_s,
       least(_sum(wall_pct), max(greatest(wall_pct, 100)) FILTER (wall_pct >= 0)) AS wall_pct
FROM _functions()
SEMI JOIN query_table(wanted) USING (app, report, run, code_key)
GROUP BY app, report, run, config, code_key
