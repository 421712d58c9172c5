-- a loop; what its static speed-up without scalar integer arithmetic takes from its slowest thread.
SELECT app, report, run, target, clock_s * (1 - 1 / speedup_no_scalar_int) AS gain_s,
       printf('Without its integer and address arithmetic it would be up to %.3gx faster: ', speedup_no_scalar_int)
           || 'simplify indexing and branches.' AS advice
FROM hot_loops
WHERE speedup_no_scalar_int > 1
