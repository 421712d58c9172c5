-- a region's mean time in synchronisation; without regions, the mean time in the threading runtimes.
SELECT app, report, run, concat(short_name, ' ' || location, ' (', region, ')') AS target, time_s,
       sync_s AS gain_s,
       coalesce(printf('Threads wait for %.3g%% of this region: ', overhead_pct), 'Threads wait in this region: ')
           || 'try another schedule or chunk size, or nowait.' AS advice
FROM _regions() SEMI JOIN chosen USING (app, report, run)
UNION ALL
SELECT app, report, run, concat(target, ' (' || location || ')'), time_s, gain_s, evidence || ' ' || remedy
FROM libraries ANTI JOIN regions USING (app, report, run)
SEMI JOIN (FROM chosen WHERE workers > ranks) USING (app, report, run)
WHERE role = 'sync'
