-- a loop; what its static speed-up, if fully vectorised, takes from its slowest thread.
SELECT app, report, run, target, clock_s * (1 - 1 / speedup_fully_vectorized) AS gain_s,
       printf('Fully vectorised it would be up to %.3gx faster: see the compiler''s vectorisation report.',
              speedup_fully_vectorized) AS advice
FROM hot_loops
WHERE speedup_fully_vectorized > 1
