-- The time in libraries, charged to the nearest frame in the program: a row for each path.
--
-- of_runs: the name of the table of runs to take
-- column module, short_name, role, call: as in _paths
-- column category: that of the function that took the time
-- column caller, caller_name, file, line: the nearest frame in the program; NULL if the path has none
-- column outer_name, outer_location: the frame above it, if the caller is a wrapper that does little but call libraries
CREATE OR REPLACE TEMP MACRO _library_calls(of_runs := 'runs') AS TABLE
WITH facts AS MATERIALIZED (
    SELECT app, report, run, module, function, _top(category, coverage_pct) AS category,
           max(with_callees_pct) AS with_callees_pct
    FROM functions SEMI JOIN query_table(of_runs) USING (app, report, run)
    GROUP BY app, report, run, module, function
), charged AS (
    SELECT app, report, run, module, function, short_name, role, call, coverage_pct, near, above
    FROM _paths(of_runs, true)
), summed AS (
    SELECT *, sum(coverage_pct) OVER (PARTITION BY app, report, run, near.module, near.function) AS charged_pct
    FROM charged
)
SELECT p.app, p.report, p.run, p.module, p.short_name, p.role, p.call, p.coverage_pct, leaf.category,
       near.function AS caller, near.file, near.line,
       if(lower(near.function) = 'unknown function', near.module, near.short_name) AS caller_name,
       CASE WHEN calling.with_callees_pct < 1.05 * charged_pct AND above.short_name <> near.short_name
            THEN above.short_name END AS outer_name,
       CASE WHEN outer_name IS NOT NULL THEN _location(above.file, above.line, NULL) END AS outer_location
FROM summed p
LEFT JOIN facts leaf ON leaf.report = p.report AND leaf.run = p.run AND leaf.function = p.function
                     AND leaf.module IS NOT DISTINCT FROM p.module
LEFT JOIN facts calling ON calling.report = p.report AND calling.run = p.run AND calling.function = near.function
                        AND calling.module IS NOT DISTINCT FROM near.module
