-- Loops with their run's facts, and the measures of time that _functions has.
-- of_runs names the runs to take. If they are from _seen, their family and version come along.
CREATE OR REPLACE TEMP MACRO _loops(of_runs := 'runs') AS TABLE
SELECT l.*, COLUMNS('^(family|version|run_index)$'), r.config, r.wall_s, r.workers, r.processes,
       coalesce(l.max_thread_s, l.time_s, l.avg_thread_s) AS clock_s,
       coalesce(l.thread_sum_s, l.coverage_pct / 100 * r.thread_sum_s) AS work_s,
       100 * clock_s / nullif(r.wall_s, 0) AS wall_pct,
       l.file || coalesce(':' || l.line_first || coalesce('-' || nullif(l.line_last, l.line_first), ''), '') AS location
FROM loops l JOIN query_table(of_runs) r USING (app, report, run)
