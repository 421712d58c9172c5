-- Which OpenMP regions lose most to threads waiting for each other?
--
-- Regions are ranked across applications by the share of the run that they lose.
--
-- column region: the module and address, which tell apart regions on one line
-- column sync_s: time in synchronisation, as a mean over threads
-- column speedup: of the whole application, if the region were perfectly balanced
-- versions: latest
-- needs regions WHERE sync_s IS NOT NULL: a table of OpenMP regions (else see load-balance and opportunities)
-- optional: app, run, time_s, overhead_pct, function
-- chart bar: x=location,region y=sync_s by=report,run
SELECT app, report, run, function, location, region,
       time_s, sync_s, overhead_pct, coalesce(_speedup(sync_s, wall_s), global_speedup) AS speedup
FROM _regions() JOIN _seen($versions, false) USING (app, report, run)
WHERE seen AND sync_s IS NOT NULL
ORDER BY speedup DESC NULLS LAST, sync_s DESC, region,
         family, version, run, app, function, location, time_s, overhead_pct
