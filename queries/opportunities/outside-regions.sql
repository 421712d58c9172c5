-- the wall time in no region, less what sharing it would leave.
SELECT app, report, run, 'code outside all OpenMP regions' AS target,
       (wall_s - _sum(time_s)) * (1 - 1 / threads) AS gain_s,
       printf('About %.3g s is in no parallel region (serial code, MPI or I/O): profile the functions to find it.',
              wall_s - _sum(time_s)) AS advice
FROM regions JOIN chosen USING (app, report, run)
WHERE coalesce(level, 0) = 0
GROUP BY app, report, run, wall_s, threads
