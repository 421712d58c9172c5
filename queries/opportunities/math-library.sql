-- the time in maths libraries.
SELECT app, report, run, target, greatest(mean_s, slowest_s) AS gain_s,
       'Calls to a maths library: hoist or reuse them, lower the precision, or let the compiler use vector versions.'
           AS advice
FROM roles
WHERE role = 'math-library'
