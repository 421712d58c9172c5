-- The rows of categories that were sampled, with their times.
--
-- of_runs: the name of the table of runs to take. If it is from _seen, family and version come along.
-- column run_index: that of the run
-- column max_thread_s: the time on the thread that has most of it; NULL without figures per thread
-- column time_s: its share of the profiled time, as a function's time_s is
-- column mean_s: its time as a mean over all workers; NULL if they or their time are unknown
CREATE OR REPLACE TEMP MACRO _categories(of_runs := 'runs') AS TABLE
SELECT c.*, COLUMNS('^(family|version|run_index)$'), slowest.max_thread_s,
       c.coverage_pct / 100 * coalesce(r.profiled_s, r.wall_s) AS time_s,
       c.coverage_pct / 100 * r.thread_sum_s / r.workers AS mean_s
FROM categories c
JOIN query_table(of_runs) r USING (app, report, run)
LEFT JOIN (SELECT app, report, run, category, max(time_s) AS max_thread_s FROM thread_categories GROUP BY ALL) slowest
    USING (app, report, run, category)
WHERE c.coverage_pct > 0
