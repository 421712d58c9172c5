-- the wall time in which not even the busiest worker was sampled, if that is a twentieth of the run or more.
SELECT app, report, run, 'time without samples' AS target, unsampled_s AS gain_s, unsampled_s AS time_s,
       'Even the busiest worker has no samples for this long: look for waits on files or the network, sleep, '
           || 'start-up, or kernel time that the profiler may not see.' AS advice
FROM _active('chosen')
WHERE unsampled_s >= wall_s / 20
