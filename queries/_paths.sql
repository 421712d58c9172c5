-- The call paths as the program sees them: its own frames, and the library that they end in.
-- In a run without paths, each function is a path whose callers are unknown.
--
-- of_runs: the name of the table of runs to take
-- libraries_only: whether to leave out the paths that end in the program
-- column module, function, short_name, role: those of the code that took the time
-- column own: the program's frames, the outermost first; empty if the path does not reach the program
-- column entry: the frame that the last of those calls; NULL if there is none
-- column call: what the program called, by _call_name
CREATE OR REPLACE TEMP MACRO _paths(of_runs := 'runs', libraries_only := false) AS TABLE
WITH numbered AS (
    SELECT app, report, run, row_number() OVER () AS path, frames, callers_known, coverage_pct
    FROM call_paths p SEMI JOIN query_table(of_runs) USING (app, report, run)
    SEMI JOIN call_frames f ON f.report = p.report AND f.run = p.run AND f.frame = p.frames[-1]
                            AND (f.role <> 'program' OR NOT libraries_only)
), gathered AS (
    SELECT app, report, run, callers_known, coverage_pct,
           list_sort(list({'depth': depth, 'module': module, 'function': function, 'short_name': short_name,
                           'role': coalesce(role, 'program'), 'file': file, 'line': line})) AS steps
    FROM (SELECT * EXCLUDE (frames), unnest(frames) AS frame, generate_subscripts(frames, 1) AS depth FROM numbered)
    JOIN call_frames USING (app, report, run, frame)
    GROUP BY app, report, run, path, callers_known, coverage_pct
    UNION ALL
    SELECT app, report, run, false, coverage_pct,
           [{'depth': 1, 'module': module, 'function': function, 'short_name': short_name,
             'role': role, 'file': file, 'line': NULL}]
    FROM _sampled() SEMI JOIN query_table(of_runs) USING (app, report, run)
    ANTI JOIN call_paths USING (app, report, run)
    WHERE role <> 'program' OR NOT libraries_only
), split AS (
    SELECT *, steps[-1] AS leaf, list_filter(steps, lambda step: step.role = 'program') AS own FROM gathered
), entered AS (
    SELECT *, steps[own[-1].depth + 1] AS entry FROM split
)
SELECT app, report, run, callers_known, coverage_pct, leaf.module, leaf.function, leaf.short_name, leaf.role,
       own, entry,
       CASE WHEN leaf.role <> 'program'
            THEN _call_name(coalesce(entry.short_name, leaf.short_name), entry IS NOT NULL) END AS call
FROM entered
