-- The call paths as the program sees them: its last frames, and the library that they end in.
-- In a run without paths, each function is a path whose callers are unknown.
--
-- of_runs: the name of the table of runs to take
-- libraries_only: whether to leave out the paths that end in the program
-- column module, function, short_name, role: those of the code that took the time
-- column near, above: the program's last frame, and the one before it; NULL if there is none
-- column call: what the program called, by _call_name
CREATE OR REPLACE TEMP MACRO _paths(of_runs := 'runs', libraries_only := false) AS TABLE
WITH known AS MATERIALIZED (
    SELECT report, run, frame, dense_rank() OVER (ORDER BY report, run) AS run_id,
           {'module': module, 'function': function, 'short_name': short_name, 'role': coalesce(role, 'program'),
            'file': file, 'line': line} AS code
    FROM call_frames SEMI JOIN query_table(of_runs) USING (app, report, run)
), numbered AS MATERIALIZED (
    SELECT app, p.report, p.run, run_id, row_number() OVER () AS path, frames, coverage_pct
    FROM call_paths p JOIN known f ON f.report = p.report AND f.run = p.run AND f.frame = p.frames[-1]
    WHERE code.role <> 'program' OR NOT libraries_only
), owned AS (
    SELECT path, max(depth, 2) AS depths
    FROM (SELECT path, run_id, unnest(frames) AS frame, generate_subscripts(frames, 1) AS depth FROM numbered)
    SEMI JOIN (FROM known WHERE code.role = 'program') USING (run_id, frame)
    GROUP BY path
), ends AS (
    -- The entry is the frame that the program's last one calls.
    SELECT app, p.report, p.run, coverage_pct, leaf.code AS leaf, near.code AS near, above.code AS above,
           entry.code AS entry
    FROM numbered p LEFT JOIN owned USING (path)
    JOIN known leaf ON leaf.run_id = p.run_id AND leaf.frame = frames[-1]
    LEFT JOIN known near ON near.run_id = p.run_id AND near.frame = frames[depths[1]]
    LEFT JOIN known above ON above.run_id = p.run_id AND above.frame = frames[depths[2]]
    LEFT JOIN known entry ON entry.run_id = p.run_id AND entry.frame = frames[depths[1] + 1]
    UNION ALL
    SELECT app, report, run, coverage_pct,
           {'module': module, 'function': function, 'short_name': short_name, 'role': role, 'file': file, 'line': NULL}
               AS leaf, if(role = 'program', leaf, NULL), NULL, NULL
    FROM _sampled() SEMI JOIN query_table(of_runs) USING (app, report, run)
    ANTI JOIN call_paths USING (app, report, run)
    WHERE role <> 'program' OR NOT libraries_only
)
SELECT app, report, run, coverage_pct, leaf.module, leaf.function, leaf.short_name, leaf.role, near, above,
       CASE WHEN leaf.role <> 'program'
            THEN _call_name(coalesce(entry.short_name, leaf.short_name), entry IS NOT NULL) END AS call
FROM ends
