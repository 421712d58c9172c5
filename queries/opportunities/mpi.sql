-- a rank's mean time in MPI.
SELECT app, report, run, concat(target, ' (' || location || ')') AS target, time_s, gain_s,
       evidence || ' ' || remedy AS advice
FROM libraries
WHERE role = 'mpi'
