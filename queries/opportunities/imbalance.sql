-- a function of the program that is not serial; its slowest thread's time less the mean.
SELECT app, report, run, label AS target, clock_s - mean_s AS gain_s,
       printf('The slowest thread takes %.3g s and the mean is %.3g s: share the work more evenly.',
              clock_s, mean_s) AS advice
FROM hot_functions
WHERE is_serial IS NOT TRUE AND role = 'program' AND workers > 1 AND max_thread_s IS NOT NULL
