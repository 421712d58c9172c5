-- a function of the program that few of the workers run; its time, less what sharing it would leave.
SELECT app, report, run, label AS target, function, serial_s AS gain_s,
       printf('Runs on %d of %d workers for %s s: parallelise it, or take it off the critical path.',
              active_threads, workers, _figure(clock_s)) AS advice
FROM hot_functions
WHERE serial_s > 0
