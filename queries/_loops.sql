-- The rows of loops, with their run's facts and their measures of time.
--
-- of_runs: the name of the table of runs to take. From _seen, family and version come along, and from _advised also
--     ranks, base and law.
-- column run_index, config, sample_period_s, wall_s, workers, processes: those of the run
-- column clock_s, work_s, wall_pct: as in _functions, without nested loops
-- column location: the file and lines, by _place
CREATE OR REPLACE TEMP MACRO _loops(of_runs := 'runs') AS TABLE
SELECT l.*, COLUMNS('^(family|version|run_index|ranks|base|law)$'),
       r.config, r.sample_period_s, r.wall_s, r.workers, r.processes,
       _clock(l.max_thread_s, l.time_s, l.avg_thread_s) AS clock_s,
       _work(l.thread_sum_s, l.coverage_pct, r.thread_sum_s) AS work_s,
       100 * clock_s / nullif(r.wall_s, 0) AS wall_pct,
       _place(l.file, l.line_first, l.line_last, l.source_ranges) AS location
FROM loops l JOIN query_table(of_runs) r USING (app, report, run)
