-- What items.sql gives, for runs whose times on the clock cannot be compared: the costs and shares in some
-- reports. A caller that was never sampled is left out. Regions have only a time, and are not here.
--
-- column cost: over all threads, in the run's unit; 0 if the run has no cost, and is compared by shares
WITH items AS (
    SELECT 'category' AS kind, report, run, category AS name, coverage_pct FROM categories WHERE report IN ($1)
    UNION ALL BY NAME
    SELECT 'module' AS kind, report, run, module, _sum(coverage_pct) AS coverage_pct, _sum(cost) AS cost
    FROM functions WHERE report IN ($1) GROUP BY report, run, module
    UNION ALL BY NAME
    SELECT 'function' AS kind, report, run, module, function AS name, code_key, short_name, role,
           NOT _is_true_name(role, file, module, short_name) AS is_nearest,
           file, line_first, line_last, coverage_pct, cost
    FROM functions WHERE report IN ($1)
    UNION ALL BY NAME
    SELECT 'loop' AS kind, report, run, module, function AS name, loop_id::VARCHAR AS id,
           location, file, line_first, line_last, level IN ('Outermost', 'InBetween') AS is_outer, coverage_pct
    FROM _loops() WHERE report IN ($1)
)
SELECT report, kind, coalesce(module, '') AS module, coalesce(name, '') AS name, coalesce(id, '') AS id, run,
       coalesce(file, '') AS file, coalesce(line_first, 0) AS line_first, coalesce(line_last, 0) AS line_last,
       coalesce(location, '') AS location, coalesce(is_outer, false) AS is_outer,
       coalesce(code_key, '') AS code_key, coalesce(short_name, '') AS short_name, coalesce(role, '') AS role,
       coalesce(is_nearest, false) AS is_nearest,
       coalesce(items.cost, coverage_pct / 100 * runs.cost, 0) AS cost, coverage_pct, false AS has_slowest
FROM items JOIN (SELECT report, run, cost FROM runs) runs USING (report, run)
WHERE coverage_pct > 0
ORDER BY ALL
