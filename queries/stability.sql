-- How much do the times vary between repeats?
--
-- The first row of each configuration is the wall time; its functions follow, by
-- their slowest thread, each with its clones and outlined parts. A function that a
-- repeat never sampled counts as zero there.
--
-- param min_pct = 1: leave out functions that never reach this share of the wall time
-- column kind: run or function
-- column name: the function, with its module where two have one name
-- column spread_pct: the range as a share of the median
-- column cv_pct: the standard deviation as a share of the mean
-- versions: latest
-- needs _points() WHERE repeats > 1: repeats of one configuration (a stability experiment's directory, not its pages)
-- optional: app, config, repeats, kind, cv_pct
-- chart bar: x=name y=spread_pct by=report,config
WITH repeated AS (
    SELECT app, report, config, count(*) AS repeats, list_sort(list(wall_s)) AS times, list(run) AS labels
    FROM _seen($versions, false) WHERE seen GROUP BY ALL HAVING repeats > 1
), wanted AS (
    -- Only code of some size is added up exactly, in every repeat.
    SELECT app, report, unnest(labels) AS run, code_key
    FROM (SELECT DISTINCT app, report, config, code_key FROM _functions()
          GROUP BY app, report, config, run, code_key HAVING sum(wall_pct) >= $min_pct / 2)
    JOIN repeated USING (app, report, config)
), samples AS (
    SELECT app, report, config, 'run' AS kind, 'wall time' AS name, repeats, times FROM repeated
    UNION ALL
    SELECT app, report, config, 'function',
           if(count(*) OVER (PARTITION BY app, report, config, min(function)) = 1, min(function),
              concat(min(function), ' in ' || min(module))),
           repeats, list_resize(list_sort(list(clock_s)), repeats, 0)
    FROM _code('wanted') JOIN repeated USING (app, report, config)
    GROUP BY app, report, config, code_key, repeats
    HAVING max(wall_pct) >= $min_pct
)
SELECT app, report, config, kind, name, repeats,
       list_median(times) AS median_s, list_min(times) AS min_s, list_max(times) AS max_s,
       100 * (max_s - min_s) / nullif(median_s, 0) AS spread_pct,
       100 * list_stddev_samp(times) / nullif(list_avg(times), 0) AS cv_pct
FROM samples JOIN reports USING (report)
ORDER BY family, version, config, app, kind DESC, max_s - min_s DESC, name, times
