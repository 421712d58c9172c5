-- Each run's wall time, divided into parts that add up to it. A run without a wall time or workers has no rows.
--
-- The measured parts come from the best that a run has: categories, functions, loops or regions.
--
-- of_runs: the name of the table of runs to take
-- column part: an ENUM, which sorts in the order in which the parts are shown; a part of 0 has no row
-- column time_s: a mean over the workers
-- column wall_pct: time_s as a share of the wall time
CREATE OR REPLACE TEMP MACRO _budget(of_runs := 'runs') AS TABLE
WITH active AS MATERIALIZED (
    FROM _active(of_runs)
), by_function AS MATERIALIZED (
    SELECT app, report, run, role, category, _sum(coverage_pct) AS pct
    FROM functions SEMI JOIN active USING (app, report, run)
    WHERE coverage_pct > 0
    GROUP BY app, report, run, role, category
), by_category AS (
    -- No category stands for atomics, so their functions are taken out of the category that holds them.
    -- A function without a category is taken to be in OMP. MAQAO books some of the program's own functions
    -- under System, by their names, and those are taken out too.
    SELECT c.app, c.report, c.run, c.role, c.coverage_pct AS pct,
           least(coalesce(_sum(if(f.role = 'atomics', f.pct, 0)), 0), c.coverage_pct) AS atomics_pct,
           least(coalesce(_sum(if(f.role = 'program', f.pct, 0)), 0), c.coverage_pct - atomics_pct) AS own_pct
    FROM (FROM categories SEMI JOIN active USING (app, report, run)) c
    LEFT JOIN by_function f ON f.app = c.app AND f.report = c.report AND f.run = c.run
        AND coalesce(f.category, 'OMP') = c.category
        AND (f.role = 'atomics' OR f.role = 'program' AND c.role = 'system')
    WHERE c.coverage_pct > 0
    GROUP BY c.app, c.report, c.run, c.category, c.role, c.coverage_pct
), shares AS (
    FROM (
        SELECT app, report, run, 1 AS choice, unnest([role, 'atomics', 'program']) AS part,
               unnest([pct - atomics_pct - own_pct, atomics_pct, own_pct]) AS pct
        FROM by_category
        UNION ALL
        SELECT app, report, run, 2, role, pct FROM by_function
        UNION ALL
        SELECT app, report, run, 3, 'program', _sum(coverage_pct)
        FROM loops SEMI JOIN active USING (app, report, run)
        WHERE coverage_pct > 0
        GROUP BY app, report, run
    )
    QUALIFY choice = min(choice) OVER (PARTITION BY app, report, run)
), sampled AS MATERIALIZED (
    -- Rounded shares can add up to more than 100. Categories cover a whole run, so a little less is rounding too.
    SELECT app, report, run, part, mean_s * pct / whole_pct AS time_s
    FROM shares
    JOIN (SELECT app, report, run, _sum(pct) AS total_pct,
                 CASE WHEN total_pct > 100 OR min(choice) = 1 AND total_pct > 99.5 THEN total_pct
                      ELSE 100 END AS whole_pct
          FROM shares GROUP BY app, report, run) USING (app, report, run)
    JOIN active USING (app, report, run)
    WHERE mean_s IS NOT NULL AND part IS NOT NULL
), in_regions AS (
    SELECT app, report, run, _sum(time_s) AS inside_s,
           _sum(least(greatest(coalesce(sync_s, 0), 0), time_s)) AS waiting_s
    FROM regions ANTI JOIN sampled USING (app, report, run)
    WHERE coalesce(level, 0) = 0 AND time_s > 0
    GROUP BY app, report, run
), known AS MATERIALIZED (
    FROM sampled
    UNION ALL
    -- A region's time is on the clock, so it already holds what was idle or unsampled in it.
    SELECT app, report, run, unnest(['idle', 'unsampled']), unnest([idle_s, unsampled_s])
    FROM active ANTI JOIN in_regions USING (app, report, run)
    UNION ALL
    SELECT app, report, run, unnest(['program', 'sync']),
           unnest([inside_s - waiting_s, waiting_s]) * least(wall_s / inside_s, 1)
    FROM in_regions JOIN active USING (app, report, run)
), parts AS (
    SELECT app, report, run, part, _sum(time_s) AS time_s FROM known GROUP BY app, report, run, part
    UNION ALL
    SELECT app, report, run, 'unknown', wall_s - coalesce(_sum(time_s), 0)
    FROM active LEFT JOIN known USING (app, report, run)
    GROUP BY app, report, run, wall_s
)
SELECT app, report, run,
       part::ENUM('program', 'math-library', 'mpi', 'sync', 'atomics', 'system', 'idle', 'unsampled', 'unknown')
           AS part,
       time_s, 100 * time_s / wall_s AS wall_pct
FROM parts JOIN active USING (app, report, run)
-- Anything smaller is an error of arithmetic, or of a time that the report gives twice with different digits.
WHERE time_s > 1e-6 * wall_s
