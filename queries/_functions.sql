-- Functions with their run's facts and three measures of time.
-- clock_s is the slowest thread's time, or time_s where the report lacks that.
-- work_s is the time of all threads. mean_s spreads it over all workers, so a
-- thread that never ran the code counts as zero.
-- of_runs names the runs to take. If they are from _seen, their family and version come along.
CREATE OR REPLACE TEMP MACRO _functions(of_runs := 'runs') AS TABLE
SELECT f.*, COLUMNS('^(family|version|run_index)$'), r.config, r.wall_s, r.workers, r.processes,
       coalesce(f.max_thread_s, f.time_s, f.avg_thread_s) AS clock_s,
       coalesce(f.thread_sum_s, f.coverage_pct / 100 * r.thread_sum_s) AS work_s,
       least(work_s / r.workers, clock_s) AS mean_s,
       100 * clock_s / nullif(r.wall_s, 0) AS wall_pct
FROM functions f JOIN query_table(of_runs) r USING (app, report, run)
