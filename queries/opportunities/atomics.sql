-- the time in atomic updates and critical sections.
SELECT app, report, run, target, greatest(mean_s, slowest_s) AS gain_s,
       'Atomic updates or critical sections: use a reduction or private copies.' AS advice
FROM roles
WHERE role = 'atomics'
