-- an innermost loop that neither a dependency nor memory limits; what full vectors would take from its slowest thread.
SELECT app, report, run, target, function, clock_s AS time_s, gain_s,
       concat_ws(' ', evidence, remedy) AS advice
FROM hot_loops
WHERE kind = 'vectorize'
