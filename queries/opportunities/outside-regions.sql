-- the wall time in no region, less what sharing it would leave.
SELECT app, report, run, target, time_s, gain_s,
       printf('About %s s is in no parallel region (serial code, MPI or I/O): profile the functions to find it.',
              _figure(time_s)) AS advice
FROM _outside_regions('chosen')
