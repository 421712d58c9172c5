-- Which functions lose most in the points of _scaled that are blamed?
--
-- param mode = 'auto': as in scaling
-- param pool = false: as in scaling
-- column total: how many functions fail to scale
-- versions: latest per workers
WITH blamed_points AS MATERIALIZED (
    SELECT app, report, run, series FROM _scaled WHERE is_blamed
), blamed_runs AS MATERIALIZED (
    FROM runs SEMI JOIN blamed_points USING (app, report, run)
), ranked AS (
    SELECT *, count(*) OVER (PARTITION BY app, series) AS total,
           row_number() OVER (PARTITION BY app, series
                              ORDER BY lost_s DESC, clock_s DESC, function, module, verdict) AS place
    FROM function_scaling(mode := $mode, pool := $pool, versions := $versions)
    JOIN blamed_points USING (app, report, run)
    WHERE lost_s > 0 AND verdict IS DISTINCT FROM 'scales'
    QUALIFY place <= 6
), parts AS (
    -- function-scaling names a function, with its clones and outlined parts, by the end of their code_key.
    SELECT f.report, f.run, f.module, f.code_key[strpos(f.code_key, ':') + 1:] AS function,
           _top(short_name, coalesce(clock_s, 0)) AS short_name, _top(f.function, coalesce(clock_s, 0)) AS whole,
           _top(location, CASE WHEN location IS NOT NULL THEN coalesce(clock_s, 0) END) AS location,
           CASE WHEN count(title) = count(*) THEN min(title) END AS nearest
    FROM _functions('blamed_runs') f
    LEFT JOIN _nearest('blamed_runs') n
        ON (n.report, n.run, n.module, n.function) = (f.report, f.run, f.module, f.function)
    GROUP BY f.report, f.run, f.module, f.code_key
)
SELECT r.app, series, place, coalesce(nearest, short_name, r.function) AS title,
       coalesce(whole, r.function) AS function,
       nearest IS NOT NULL AS is_nearest, location, lost_s, total,
       CASE verdict WHEN 'serial' THEN 'one thread runs it' WHEN 'more work' THEN 'its work grows'
                    WHEN 'imbalance' THEN 'shared unevenly' WHEN 'new' THEN 'not in the baseline'
                    ELSE verdict END AS cause
FROM ranked r LEFT JOIN parts p ON (p.report, p.run, p.module, p.function) = (r.report, r.run, r.module, r.function)
QUALIFY row_number() OVER (PARTITION BY r.app, series, place ORDER BY whole, location) = 1
