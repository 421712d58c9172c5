-- Who calls each function, and from which line?
--
-- A caller is the nearest function of the program, so a parallel region's is the
-- function that opens it. A row without one has the time that no chain explains.
-- Under recursion a function's shares can add up to more than 100.
-- Callgrind and gprof know only direct callers, which may be in a library.
--
-- column function: the function; for a library, the routine that the program calls, or else the library
-- column location: the file and line of the call
-- column share_pct: the part of the function's time, with all that it calls, that comes from this call
-- column coverage_pct: the same time as a share of the run
-- column explained_pct: the part of the function's time whose caller is known
-- column calls: how often the call was made, for Callgrind and gprof
-- versions: latest
-- needs call_edges: call chains
-- scope: report
-- subject: function, caller
-- optional: app, calls, explained_pct, run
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
), edges AS MATERIALIZED (
    FROM call_edges SEMI JOIN seen_runs USING (app, report, run) ANTI JOIN call_paths USING (app, report, run)
), ends AS MATERIALIZED (
    SELECT app, report, run, module, function, _sum(with_callees_pct) AS total_pct,
           bool_or(role = 'program') AS is_program
    FROM functions SEMI JOIN edges USING (app, report, run)
    GROUP BY app, report, run, module, function
), direct AS (
    SELECT f.app, f.report, f.run, f.function, e.caller, _location(e.file, e.line, NULL) AS location, f.total_pct,
           if(e.caller IS NULL, f.total_pct, e.coverage_pct) AS coverage_pct, e.calls,
           -- What a function's calls of itself cost is within the calls from others.
           sum(if(e.caller IS NULL OR e.caller = e.callee AND e.caller_module IS NOT DISTINCT FROM e.callee_module,
                  0, e.coverage_pct::DECIMAL(18, 12)))
               OVER (PARTITION BY f.app, f.report, f.run, f.module, f.function)::DOUBLE AS known_pct,
           f.is_program OR c.is_program AS touches_program
    FROM ends f
    LEFT JOIN edges e ON (e.app, e.report, e.run, e.callee) = (f.app, f.report, f.run, f.function)
                     AND e.callee_module IS NOT DISTINCT FROM f.module
    LEFT JOIN ends c ON (c.app, c.report, c.run, c.function) = (e.app, e.report, e.run, e.caller)
                    AND c.module IS NOT DISTINCT FROM e.caller_module
), answers AS (
    SELECT * FROM sites JOIN totals USING (app, report, run, function)
    UNION ALL BY NAME
    SELECT * EXCLUDE (known_pct, touches_program),
           CASE WHEN total_pct > 0 AND known_pct >= 0 THEN least(100, 100 * known_pct / total_pct) END AS explained_pct
    FROM direct WHERE touches_program
)
SELECT app, report, run, function, caller, location, 100 * coverage_pct / nullif(total_pct, 0) AS share_pct,
       coverage_pct, explained_pct, calls
FROM answers JOIN seen_runs USING (app, report, run)
ORDER BY family, version, run_index, run, app, total_pct DESC, function, coverage_pct DESC, caller, location
