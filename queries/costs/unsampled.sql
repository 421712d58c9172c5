-- the wall time in which not even the busiest worker was sampled, if that is a twentieth of the run or more.
SELECT app, report, run, 'time without samples' AS target, unsampled_s AS time_s,
       'The profile does not show what happens in this time.' AS evidence,
       'Look for waits on files or the network, sleep, start-up, or kernel time that the profiler may not see.'
           AS remedy
FROM _active('chosen')
WHERE unsampled_s >= wall_s / 20
