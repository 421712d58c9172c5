-- a loop that gains more from less integer arithmetic than from vectors; what that would take from its slowest thread.
SELECT app, report, run, target, function, clock_s AS time_s, gain_s,
       concat_ws(' ', evidence, remedy) AS advice
FROM hot_loops
WHERE kind = 'scalar-integer'
