-- The wall time that is in no parallel region, for runs with regions.
--
-- of_runs: the name of the table of runs to take
-- column gain_s: time_s less what sharing it among the threads would leave
CREATE OR REPLACE TEMP MACRO _outside_regions(of_runs) AS TABLE
SELECT app, report, run, 'code outside all OpenMP regions' AS target, outside_s AS time_s,
       outside_s * (1 - 1 / threads) AS gain_s
FROM (
    SELECT app, report, run, threads, wall_s - _sum(time_s) AS outside_s
    FROM regions JOIN query_table(of_runs) USING (app, report, run)
    WHERE coalesce(level, 0) = 0
    GROUP BY app, report, run, wall_s, threads
)
