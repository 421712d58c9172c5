-- The call paths as people read them: the program's frames, and then one frame for all that is in a library.
-- That frame has the routine's name if _call_name trusts it, and else the library's. Runs without paths have no rows.
--
-- of_runs: the name of the table of runs to take
-- column path: tells the rows apart
-- column steps: the function, short_name and location of each frame, the outermost first
CREATE OR REPLACE TEMP MACRO _stacks(of_runs := 'runs') AS TABLE
SELECT app, report, run, row_number() OVER () AS path, coverage_pct,
       [{'function': step.function, 'short_name': step.short_name, 'location': _location(step.file, step.line, NULL)}
        FOR step IN own]
       || CASE WHEN role = 'program' THEN []
               -- Atomics are known by their names, and so have true ones.
               WHEN call IS NOT NULL OR coalesce(entry.role, role) = 'atomics'
                   THEN [{'function': coalesce(entry.function, function),
                          'short_name': coalesce(entry.short_name, short_name), 'location': NULL}]
               ELSE [{'function': coalesce(entry.module, module), 'short_name': coalesce(entry.module, module),
                      'location': NULL}] END AS steps
FROM _paths(of_runs) SEMI JOIN call_paths USING (app, report, run)
WHERE coverage_pct > 0
