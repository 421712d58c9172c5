-- Who calls each function, and from which line?
--
-- A caller is the nearest function of the program, so a parallel region's is the
-- function that opens it. A row without one has the time that no chain explains.
-- Under recursion a function's shares can add up to more than 100.
--
-- column function: the function; for a library, the routine that the program calls, or else the library
-- column location: the file and line of the call
-- column share_pct: the part of the function's time, with all that it calls, that comes from this call
-- column coverage_pct: the same time as a share of the run
-- column explained_pct: the part of the function's time whose caller is known
-- versions: latest
-- needs call_paths: call chains
-- scope: report
-- subject: function, caller
-- optional: app, explained_pct, run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen),
calls AS MATERIALIZED (
    SELECT DISTINCT app, report, run, path, coverage_pct, steps[depth].function AS function,
           CASE WHEN depth > 1 THEN steps[depth - 1].function END AS caller,
           CASE WHEN depth > 1 THEN steps[depth - 1].location END AS location
    FROM (SELECT *, generate_subscripts(steps, 1) AS depth FROM _stacks('seen_runs'))
), totals AS (
    SELECT app, report, run, function, _sum(coverage_pct) AS total_pct,
           100 * _sum(if(is_known, coverage_pct, 0)) / total_pct AS explained_pct
    FROM (SELECT app, report, run, function, coverage_pct, bool_and(caller IS NOT NULL) AS is_known
          FROM calls GROUP BY app, report, run, function, path, coverage_pct)
    GROUP BY app, report, run, function
), sites AS (
    SELECT app, report, run, function, caller, location, _sum(coverage_pct) AS coverage_pct
    FROM calls GROUP BY app, report, run, function, caller, location
)
SELECT app, report, run, function, caller, location, 100 * coverage_pct / total_pct AS share_pct, coverage_pct,
       explained_pct
FROM sites JOIN totals USING (app, report, run, function) JOIN seen_runs USING (app, report, run)
ORDER BY family, version, run_index, run, app, total_pct DESC, function, coverage_pct DESC, caller, location
