-- How much do the times vary between repeats?
--
-- The first row of each configuration is the wall time; its functions follow, by
-- their slowest thread. A function that a repeat never sampled counts as zero there.
--
-- param min_pct = 1: leave out functions that never reach this share of the wall time
-- column kind: run or function
-- column spread_pct: the range as a share of the median
-- column cv_pct: the standard deviation as a share of the mean
-- versions: latest
-- needs _points() WHERE repeats > 1: repeats of one configuration (a stability experiment's directory; its pages have only summaries)
-- optional: app, config, repeats, kind, cv_pct
-- chart bar: x=name y=spread_pct by=report,config
WITH repeated AS (
    SELECT app, report, config, count(*) AS repeats, list_sort(list(wall_s)) AS times
    FROM _seen($versions, false) WHERE seen GROUP BY ALL HAVING repeats > 1
), per_run AS (
    SELECT app, report, config, run, module, function, _sum(clock_s) AS clock_s, _sum(wall_pct) AS wall_pct
    FROM _functions()
    SEMI JOIN (FROM _functions() SEMI JOIN repeated USING (app, report, config) WHERE wall_pct >= $min_pct) USING (app, report, config, function)
    GROUP BY ALL
), samples AS (
    SELECT app, report, config, 'run' AS kind, 'wall time' AS name, repeats, times FROM repeated
    UNION ALL
    SELECT app, report, config, 'function', function, repeats, list_resize(list_sort(list(clock_s)), repeats, 0)
    FROM (SELECT *, wall_pct >= $min_pct AS hot FROM per_run) JOIN repeated USING (app, report, config)
    GROUP BY app, report, config, module, function, repeats
    HAVING bool_or(hot)
)
SELECT app, report, config, kind, name, repeats, list_median(times) AS median_s, list_min(times) AS min_s, list_max(times) AS max_s,
       100 * (max_s - min_s) / nullif(median_s, 0) AS spread_pct, 100 * list_stddev_samp(times) / nullif(list_avg(times), 0) AS cv_pct
FROM samples JOIN _versions() USING (report)
ORDER BY family, version, config, app, kind DESC, max_s - min_s DESC, name, times
