-- the mean time in MPI.
WITH shares AS (
    -- The categories count the calls that are too small to be among the hot functions, too.
    SELECT app, report, run, _sum(coverage_pct) / 100 * any_value(thread_sum_s / workers) AS category_s
    FROM categories JOIN chosen USING (app, report, run)
    WHERE role = 'mpi'
    GROUP BY app, report, run
)
SELECT app, report, run, target, coalesce(category_s, mean_s) AS gain_s,
       'Ranks wait or communicate: balance them (see load-balance), or overlap messages with work.' AS advice
FROM roles LEFT JOIN shares USING (app, report, run)
WHERE role = 'mpi'
