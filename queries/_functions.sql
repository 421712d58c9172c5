-- The functions that were sampled, with their run's facts and three measures of time.
--
-- of_runs: the name of the table of runs to take. From _seen, family and version come along, and from _advised also
--     ranks, base and law.
-- column run_index, config, sample_period_s, wall_s, workers, processes: those of the run
-- column run_sum_s: the run's thread_sum_s
-- column clock_s: the time on the clock, by _clock; NULL if the report has shares alone
-- column work_s: the time of all threads; estimated from the coverage where the report lacks it
-- column mean_s: work_s spread over all workers, so that one that never ran the code counts as zero; NULL if
--     the work or the workers are unknown
-- column wall_pct: clock_s as a share of the wall time; NULL without one
-- column location: the file and lines, by _place
CREATE OR REPLACE TEMP MACRO _functions(of_runs := 'runs') AS TABLE
SELECT f.*, COLUMNS('^(family|version|run_index|ranks|base|law)$'),
       r.config, r.sample_period_s, r.thread_sum_s AS run_sum_s, r.wall_s, r.workers, r.processes,
       _clock(f.max_thread_s, f.time_s, f.avg_thread_s) AS clock_s,
       _work(f.thread_sum_s, f.coverage_pct, r.thread_sum_s) AS work_s,
       CASE WHEN work_s >= 0 AND r.workers > 0 THEN least(work_s / r.workers, clock_s) END AS mean_s,
       100 * clock_s / nullif(r.wall_s, 0) AS wall_pct,
       _place(f.file, f.line_first, f.line_last, f.source_ranges) AS location
FROM _sampled() f JOIN query_table(of_runs) r USING (app, report, run)
