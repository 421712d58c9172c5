-- The regions with most waiting of each run that is shown.
SELECT report, run, function, location, region, time_s, sync_s, overhead_pct, speedup
FROM imbalance(versions := 'all') SEMI JOIN _shown USING (app, report, run)
WINDOW ranking AS (PARTITION BY report, run ORDER BY sync_s DESC,
    function, location, region, time_s, sync_s, overhead_pct, speedup)
QUALIFY row_number() OVER ranking <= 10
ORDER BY report, run, row_number() OVER ranking
