-- a function that few of the workers run; its time, less what sharing it would leave.
SELECT app, report, run, label AS target, clock_s - mean_s AS gain_s,
       printf('Runs on %d of %d workers for %.3g s: parallelise it, or take it off the critical path.',
              active_threads, workers, clock_s) AS advice
FROM hot_functions
WHERE is_serial AND role IN ('program', 'math-library', 'system') AND max_thread_s IS NOT NULL
