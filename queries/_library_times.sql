-- What each role other than the program costs.
--
-- of_runs: the name of the table of runs to take
-- column coverage_pct: its share of the run. For MPI and sync the categories hold, as in the budget.
-- column time_s: for waiting, the mean: over the ranks for MPI, and the workers for sync; else the slowest thread's
-- column mean_s: the mean over the workers of its listed functions
-- column balance: the mean over the greatest useful time of the ranks; NULL without figures for several
CREATE OR REPLACE TEMP MACRO _library_times(of_runs := 'runs') AS TABLE
WITH code AS MATERIALIZED (
    SELECT app, report, run, module, function, role, coverage_pct, time_s, clock_s, mean_s
    FROM _functions(of_runs) WHERE role <> 'program'
), sums AS (
    SELECT app, report, run, role, _sum(coverage_pct) AS listed_pct, _sum(mean_s) AS mean_s, _sum(time_s) AS share_s,
           max(clock_s) AS longest_s
    FROM code GROUP BY app, report, run, role
), waiting AS (
    -- No category stands for atomics: they are within those of the threading runtimes.
    SELECT app, report, run, role,
           greatest(_sum(coverage_pct) - coalesce(any_value(atomics_pct) FILTER (role = 'sync'), 0), 0) AS category_pct,
           category_pct / 100 * any_value(thread_sum_s / workers) AS category_s
    FROM categories JOIN query_table(of_runs) USING (app, report, run)
    LEFT JOIN (SELECT app, report, run, listed_pct AS atomics_pct FROM sums WHERE role = 'atomics')
        USING (app, report, run)
    WHERE role IN ('mpi', 'sync') AND coverage_pct > 0
    GROUP BY app, report, run, role
), slowest AS (
    SELECT app, report, run, role, max(thread_s) AS slowest_s
    FROM (SELECT app, report, run, role, _sum(time_s) AS thread_s
          FROM thread_functions JOIN (SELECT DISTINCT app, report, run, module, function, role FROM code)
              USING (app, report, run, module, function)
          GROUP BY app, report, run, role, host, process, thread)
    GROUP BY app, report, run, role
), ranks AS (
    SELECT app, report, run, _sum(useful_s) / count(*) / nullif(max(useful_s), 0) AS balance
    FROM (SELECT app, report, run, _sum(CASE WHEN role IN ('mpi', 'sync') THEN 0 ELSE time_s END) AS useful_s,
                 any_value(processes) AS processes, _sum(time_s) AS active_s
          FROM thread_categories t JOIN query_table(of_runs) USING (app, report, run)
          GROUP BY app, report, run, t.host, process
          -- A launcher's processes are no ranks.
          QUALIFY row_number() OVER (PARTITION BY app, report, run ORDER BY active_s DESC, useful_s)
                  <= any_value(processes))
    GROUP BY app, report, run HAVING count(*) > 1
)
SELECT app, report, run, role, coalesce(category_pct, listed_pct) AS coverage_pct,
       -- Where ranks have threads, mostly one of them is in MPI while the others wait for it.
       CASE WHEN role = 'mpi' AND per_rank > 1 AND coalesce(slowest_s, longest_s) > coalesce(category_s, mean_s)
                THEN least(coalesce(category_s, mean_s) * per_rank, coalesce(slowest_s, longest_s))
            WHEN role IN ('mpi', 'sync') THEN coalesce(category_s, mean_s, share_s)
            -- Each of these is a lower bound, so one that is unknown may be skipped.
            ELSE greatest(slowest_s, longest_s, coalesce(mean_s, share_s)) END AS time_s,
       mean_s, balance
FROM sums FULL JOIN waiting USING (app, report, run, role)
LEFT JOIN slowest USING (app, report, run, role)
LEFT JOIN ranks USING (app, report, run)
JOIN (SELECT app, report, run, workers / nullif(processes, 0) AS per_rank FROM query_table(of_runs))
    USING (app, report, run)
