-- How do the loops nest, and at which level is the time?
--
-- Each function heads its loops; the costliest come first. A loop whose place
-- the report does not give stands directly under its function.
--
-- param min_pct = 0: leave out what has a smaller inclusive coverage
-- column tree: the function, or the loop with its lines
-- column inclusive_pct: coverage with nested loops; for a function, that of all its loops
-- column coverage_pct: coverage without nested loops
-- column clock_s: the slowest thread's time without nested loops
-- versions: latest
-- needs loops: a table of loops
-- optional: app, function, loop_id, module, run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen),
totalled AS (
    -- A function's totals count the loops that min_pct leaves out. Integers add up to the same in any order.
    SELECT *, sum(try_cast(coverage_pct * 1e12 AS BIGINT)) OVER own / 1e12 AS function_pct,
           sum(try_cast(clock_s * 1e9 AS BIGINT)) OVER own AS function_ns
    FROM _loops('seen_runs')
    WINDOW own AS (PARTITION BY app, report, run, module, function)
), shown AS (
    SELECT app, report, run, family, version, run_index, module, function, short_name, loop_id, location, tree_path,
           inclusive_pct, coverage_pct, clock_s, (length(tree_path) + 1) // 5 AS height,
           tree_path[:-5] AS above, function_pct, function_ns,
           row_number() OVER (PARTITION BY app, report, run, module, function
                              ORDER BY tree_path, loop_id, location, inclusive_pct, coverage_pct, clock_s,
                                       short_name) AS position
    FROM totalled
    WHERE coalesce(inclusive_pct, 100) >= $min_pct
), ordered AS (
    SELECT *, lead(true, 1, false) OVER siblings AS has_next, lag(true, 1, false) OVER siblings AS has_previous
    FROM shown
    WINDOW siblings AS (PARTITION BY app, report, run, module, function, above ORDER BY position)
), drawn AS (
    -- Bit d of rails is set from a loop at depth d to its next sibling: a line passes there.
    SELECT *, sum((has_next::INT - has_previous::INT) * (1::BIGINT << least(height, 60)::INT))
                  OVER (own ORDER BY position ROWS UNBOUNDED PRECEDING)::BIGINT AS rails
    FROM ordered
    WINDOW own AS (PARTITION BY app, report, run, module, function)
)
SELECT app, report, run,
       CASE WHEN heading THEN coalesce(_label(function, short_name), module, '?')
            ELSE coalesce(array_to_string([CASE WHEN rails >> d & 1 = 1 THEN '│ ' ELSE '  ' END
                                           FOR d IN range(1, least(height, 60))], ''), '')
                 || CASE WHEN has_next THEN '├─' ELSE '└─' END || concat_ws(' ', ' loop', loop_id, location)
       END AS tree,
       CASE WHEN heading THEN function_pct ELSE inclusive_pct END AS inclusive_pct,
       CASE WHEN NOT heading THEN coverage_pct END AS coverage_pct,
       CASE WHEN NOT heading THEN clock_s END AS clock_s,
       CASE WHEN NOT heading THEN loop_id END AS loop_id, module, function
FROM (SELECT *, unnest(CASE WHEN position = 1 THEN [true, false] ELSE [false] END) AS heading FROM drawn)
ORDER BY family, version, run_index, run, app,
         function_ns DESC NULLS LAST, function_pct DESC, module, function, position, heading DESC
