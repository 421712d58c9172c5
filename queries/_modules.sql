-- The executables and libraries of each run, with their times.
--
-- A module's time on the clock is that of the thread that spends longest in it. Without figures per thread it is
-- the sum of its functions' times, which is too high where different threads are the slowest in different functions.
--
-- of_runs: the name of the table of runs to take
-- column coverage_pct, time_s: the sums over its functions
-- column clock_s: its time on the clock; NULL if the report has shares alone
-- column estimated: true where clock_s is that sum, at most the wall time
-- column has_slowest: false where clock_s rests on no thread's time, and so hides serial code
-- column functions: how many it has
-- column hottest: the short name of its function with most time on the clock
CREATE OR REPLACE TEMP MACRO _modules(of_runs := 'runs') AS TABLE
WITH sums AS (
    SELECT app, report, run, module, _sum(coverage_pct) AS coverage_pct, _sum(time_s) AS time_s,
           _sum(clock_s) AS summed_s, max(max_thread_s) AS longest_s, any_value(wall_s) AS wall_s,
           count(*) AS functions, _top(short_name, clock_s) AS hottest
    FROM _functions(of_runs)
    GROUP BY app, report, run, module
), per_thread AS (
    SELECT app, report, run, module, _sum(time_s) AS time_s
    FROM thread_functions SEMI JOIN query_table(of_runs) USING (app, report, run)
    GROUP BY app, report, run, module, host, process, thread
), slowest AS (
    SELECT app, report, run, module, max(time_s) AS slowest_s FROM per_thread GROUP BY ALL
)
SELECT sums.app, sums.report, sums.run, sums.module, coverage_pct, time_s,
       -- The figures per thread may leave out functions, and a module takes no less than any one of its own.
       -- The margin keeps rounding from choosing between the two.
       CASE WHEN longest_s > 1.001 * slowest_s THEN longest_s
            WHEN slowest_s IS NOT NULL THEN slowest_s
            WHEN summed_s IS NOT NULL THEN least(summed_s, wall_s) END AS clock_s,
       slowest_s IS NULL AS estimated, coalesce(slowest_s, longest_s) IS NOT NULL AS has_slowest, functions, hottest
FROM sums LEFT JOIN slowest
    ON sums.app = slowest.app AND sums.report = slowest.report AND sums.run = slowest.run
    AND sums.module IS NOT DISTINCT FROM slowest.module
