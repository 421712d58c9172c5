-- Which OpenMP regions are so short that forking and joining is much of their time?
--
-- param fork_us = 5: the cost of one fork and join, in microseconds
-- param factor = 10: a region is tiny when an instance takes less than so many forks
-- param min_instances = 100: leave out regions that were entered less often
-- column instance_us: wall time of one instance, in microseconds
-- column fork_s: the estimated cost of all its forks and joins, at most its time
-- versions: latest
-- needs regions WHERE instances > 0: a table of OpenMP regions
-- empty: no region is both tiny and frequent
-- unit instance_us: us
-- unit *_s: s
-- optional: app, run, time_s, region, function
-- chart bar: x=location,region y=fork_s by=report,run
SELECT app, report, run, function, location, region,
       instances, 1e6 * time_s / instances AS instance_us, time_s, least(instances * $fork_us / 1e6, time_s) AS fork_s
FROM _regions() JOIN _seen($versions, false) USING (app, report, run)
WHERE seen AND instances >= greatest($min_instances, 1) AND instance_us < $factor * $fork_us
ORDER BY fork_s DESC, instance_us, region, family, version, run, app, function, location, instances, time_s
