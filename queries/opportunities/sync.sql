-- a region's mean time in synchronisation; without regions, the mean time in the threading runtimes.
SELECT app, report, run, concat(short_name, ' ' || location, ' (', region, ')') AS target, sync_s AS gain_s,
       coalesce(printf('Threads wait for %.3g%% of this region: ', overhead_pct), 'Threads wait in this region: ')
           || 'try another schedule or chunk size, or nowait.' AS advice
FROM _regions() SEMI JOIN chosen USING (app, report, run)
UNION ALL
SELECT app, report, run, target, mean_s,
       'Threads wait in the threading runtime: fix serial code and imbalance first, then drop barriers.'
FROM roles ANTI JOIN regions USING (app, report, run)
WHERE role = 'sync' AND workers > ranks
