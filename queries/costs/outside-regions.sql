-- the wall time in no parallel region, where the report has no functions.
SELECT app, report, run, target, time_s, gain_s,
       'It is serial code, MPI or I/O; the table of regions does not tell which.' AS evidence,
       'Profile the functions to find it.' AS remedy
FROM _outside_regions('chosen') ANTI JOIN functions USING (app, report, run)
