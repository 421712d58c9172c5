-- The first rows of hotspots for each run that is shown. It reads what that query reads, but only for those runs.
--
-- column total: how many functions the run has
WITH shown_runs AS MATERIALIZED (
    FROM runs SEMI JOIN _shown USING (app, report, run)
), ranked AS (
    SELECT *, count(*) OVER (PARTITION BY report, run) AS total,
           row_number() OVER (PARTITION BY report, run ORDER BY clock_s DESC NULLS LAST, coverage_pct DESC,
                              origin_line, module, function, active_threads, location, cost) AS place
    FROM _functions('shown_runs')
    QUALIFY place <= 12
)
SELECT f.report, f.run, f.function, coalesce(n.title, f.short_name, 'Unnamed code') AS title,
       n.title IS NOT NULL AS is_nearest, clock_s, wall_pct, coverage_pct, f.cost, r.unit,
       CASE WHEN f.workers > 1 THEN active_threads END AS threads,
       max_thread_s IS NOT NULL AS is_slowest, coalesce(location, f.module) AS location, total
FROM ranked f JOIN shown_runs r USING (app, report, run)
LEFT JOIN _nearest('shown_runs') n ON (n.report, n.run, n.module, n.function) = (f.report, f.run, f.module, f.function)
ORDER BY f.report, f.run, place
