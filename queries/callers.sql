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
numbered_runs AS MATERIALIZED (SELECT app, report, run, row_number() OVER () AS run_id FROM seen_runs),
seen_frames AS MATERIALIZED (
    SELECT *, coalesce(role, 'program') = 'program' AS is_program, _location(file, line, NULL) AS location
    FROM call_frames JOIN numbered_runs USING (app, report, run)
), holders AS MATERIALIZED (
    -- A name may stand for functions of several modules, and for a library.
    SELECT app, report, run, function, module, is_program FROM seen_frames
    UNION
    SELECT app, report, run, module, module, false FROM seen_frames WHERE NOT is_program
), stored AS MATERIALIZED (
    SELECT e.app, e.report, e.run, callee AS function, caller, _location(file, line, NULL) AS location,
           min(coverage_pct) AS coverage_pct, count(*) = 1 AND bool_and(is_program) AS is_whole
    FROM call_edges e JOIN holders h ON (h.app, h.report, h.run) = (e.app, e.report, e.run)
        AND h.function IS NOT DISTINCT FROM caller AND h.module IS NOT DISTINCT FROM caller_module
    GROUP BY ALL
), plain AS MATERIALIZED (
    -- call_edges and with_callees_pct have the answer for a name that stands for one function of the program, which no
    -- library calls. Only the other functions, and the first and last step of each path, are sought in the paths.
    SELECT app, report, run, function
    FROM holders ANTI JOIN (FROM stored WHERE NOT is_whole) USING (app, report, run, function)
    GROUP BY ALL HAVING count(*) = 1 AND bool_and(is_program)
), numbered AS MATERIALIZED (
    -- A step stands for a function and a location. It is negative if the function is sought.
    SELECT *, dense_rank() OVER (ORDER BY report, run, function, location) * if(is_plain, 1, -1) AS step
    FROM seen_frames LEFT JOIN (SELECT *, true AS is_plain FROM plain) USING (app, report, run, function)
), steps AS MATERIALIZED (
    SELECT DISTINCT step, function, location FROM numbered
), outlines AS MATERIALIZED (
    -- Paths that differ only in their plain calls become one.
    SELECT row_number() OVER () AS outline, run_id, library_function,
           [own[depth] FOR depth IN sought] AS callees, [own[depth - 1] FOR depth IN sought] AS callers,
           if(ends_in_library, own[-1], NULL) AS library_caller, _sum(coverage_pct) AS coverage_pct
    FROM (SELECT *, list_filter(generate_series(1, len(own)), lambda depth: own[depth] < 0 OR depth = 1) AS sought
          FROM _stacks('numbered'))
    GROUP BY run_id, callees, callers, library_function, library_caller
), calls AS MATERIALIZED (
    SELECT outline, run_id, function, caller, coverage_pct
    FROM (SELECT *, unnest(callees) AS step, unnest(callers) AS caller FROM outlines) JOIN steps USING (step)
    UNION
    SELECT outline, run_id, library_function, library_caller, coverage_pct
    FROM outlines WHERE library_function IS NOT NULL
), sites AS MATERIALIZED (
    SELECT app, report, run, found.function, steps.function AS caller, location, coverage_pct
    FROM (SELECT run_id, function, caller, _sum(coverage_pct) AS coverage_pct FROM calls GROUP BY ALL) found
    JOIN numbered_runs USING (run_id) LEFT JOIN steps ON step = found.caller
    UNION ALL
    SELECT app, report, run, function, caller, location, coverage_pct
    FROM stored SEMI JOIN plain USING (app, report, run, function)
), wholes AS (
    SELECT app, report, run, function, whole_pct
    FROM (SELECT run_id, function, _sum(coverage_pct) AS whole_pct
          FROM (SELECT DISTINCT outline, run_id, function, coverage_pct FROM calls) GROUP BY ALL)
    JOIN numbered_runs USING (run_id) ANTI JOIN plain USING (app, report, run, function)
    UNION ALL
    SELECT app, report, run, function, _sum(with_callees_pct)
    FROM functions SEMI JOIN plain USING (app, report, run, function)
    GROUP BY app, report, run, function
), totals AS (
    -- The calls add up to the whole, but for recursion and rounding. Only recursion should show in the shares.
    SELECT app, report, run, function,
           if(_sum(coverage_pct) < whole_pct + 1e-6, _sum(coverage_pct), whole_pct) AS total_pct,
           100 * greatest(0, total_pct - _sum(if(caller IS NULL, coverage_pct, 0))) / total_pct AS explained_pct
    FROM sites JOIN wholes USING (app, report, run, function)
    GROUP BY app, report, run, function, whole_pct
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
ORDER BY family, version, run_index, run, app, round(total_pct, 9) DESC, function, round(coverage_pct, 9) DESC,
         caller, location
