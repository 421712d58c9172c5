-- a function of the program whose mean is under nine tenths of its slowest thread's time; the difference.
SELECT app, report, run, label AS target, function, imbalance_s AS gain_s,
       printf('The slowest thread takes %s s and the mean is %s s: share the work more evenly.',
              _figure(clock_s), _figure(mean_s)) AS advice
FROM hot_functions
WHERE imbalance_s > 0
