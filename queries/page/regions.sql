-- The regions with most waiting of each run that is shown, if balancing them could gain a thousandth.
--
-- column total: how many regions the run has
WITH ranked AS (
    SELECT *, count(*) OVER (PARTITION BY report, run) AS total,
           row_number() OVER (PARTITION BY report, run ORDER BY speedup DESC NULLS LAST, sync_s DESC, region,
                              function, location, time_s, overhead_pct) AS place
    FROM imbalance(versions := 'all') SEMI JOIN _shown USING (app, report, run)
    QUALIFY place <= 5 AND sync_s > 0 AND coalesce(speedup >= 1.001, true)
), names AS (
    SELECT report, run, function, min(short_name) AS short_name
    FROM regions SEMI JOIN _shown USING (app, report, run) GROUP BY ALL
)
SELECT report, run, function, coalesce(short_name, function, nullif(region, ''), 'A region') AS title,
       -- Only the address tells apart the regions of one line.
       CASE WHEN count(*) OVER (PARTITION BY report, run, location) = 1 THEN coalesce(location, region)
            ELSE concat_ws(', ', location, nullif(region, '')) END AS location,
       sync_s, time_s, overhead_pct, speedup, total
FROM ranked LEFT JOIN names USING (report, run, function)
ORDER BY report, run, place
