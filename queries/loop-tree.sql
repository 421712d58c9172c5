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
-- needs loops: a table of loops
-- optional: app, function, loop_id, module, run
WITH shown AS (
    SELECT app, report, run, run_index, module, function, short_name, loop_id, location, tree_path,
           inclusive_pct, coverage_pct, clock_s, (length(tree_path) + 1) // 5 AS height,
           tree_path[:-5] AS above
    FROM _loops()
    WHERE coalesce(inclusive_pct, 100) >= $min_pct
), ordered AS (
    SELECT *, lead(true, 1, false) OVER siblings AS has_next, lag(true, 1, false) OVER siblings AS has_previous
    FROM shown
    WINDOW siblings AS (PARTITION BY app, report, run, module, function, above ORDER BY tree_path)
), drawn AS (
    -- Bit d of rails is set from a loop at depth d to its next sibling: a line passes there.
    SELECT *, sum((has_next::INT - has_previous::INT) * (1::BIGINT << least(height, 60)::INT))
                  OVER (own ORDER BY tree_path ROWS UNBOUNDED PRECEDING)::BIGINT AS rails,
           row_number() OVER (own ORDER BY tree_path) AS position,
           sum(coverage_pct) OVER own AS function_pct,
           sum(clock_s) OVER own AS function_s
    FROM ordered
    WINDOW own AS (PARTITION BY app, report, run, module, function)
)
SELECT app, report, run,
       CASE WHEN heading THEN coalesce(_label(function, short_name), module, '?')
            ELSE coalesce(array_to_string([CASE WHEN rails >> d & 1 = 1 THEN '│ ' ELSE '  ' END FOR d IN range(1, least(height, 60))], ''), '')
                 || CASE WHEN has_next THEN '├─' ELSE '└─' END || concat_ws(' ', ' loop', loop_id, location)
       END AS tree,
       CASE WHEN heading THEN function_pct ELSE inclusive_pct END AS inclusive_pct,
       CASE WHEN NOT heading THEN coverage_pct END AS coverage_pct,
       CASE WHEN NOT heading THEN clock_s END AS clock_s,
       CASE WHEN NOT heading THEN loop_id END AS loop_id, module, function
FROM (SELECT *, unnest(CASE WHEN position = 1 THEN [true, false] ELSE [false] END) AS heading FROM drawn)
ORDER BY report, run_index, function_s DESC NULLS LAST, function_pct DESC, module, function, position, heading DESC
