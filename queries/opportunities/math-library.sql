-- the time in maths libraries.
SELECT app, report, run, concat(target, ' (' || location || ')') AS target, time_s, gain_s,
       evidence || ' ' || remedy AS advice
FROM libraries
WHERE role = 'math-library'
