-- All that can be a frame of the flame graph of a run in _flamed.
--
-- column kind: function, frame, loop or region. A run's functions come first.
-- column id: the number of a frame or a loop, or the position of a region
-- column parent: the loop around a loop
-- column pct: its own share of the run; a region's is of the wall time
-- column is_true: whether the name can be trusted
-- column is_true_if_called: whether it can be where the program calls it
WITH code AS (
    SELECT 1 AS place, 'function' AS kind, report, run, module, function, short_name, role, code_key, file,
           _place(file, line_first, line_last, source_ranges) AS location, coverage_pct AS pct
    FROM functions SEMI JOIN _flamed USING (report, run)
    UNION ALL BY NAME
    SELECT 2 AS place, 'frame' AS kind, report, run, module, function, short_name, role, file, file AS location,
           frame AS id
    FROM call_frames SEMI JOIN _flamed USING (report, run)
    UNION ALL BY NAME
    SELECT 3 AS place, 'loop' AS kind, report, run, module, function, short_name, loop_id AS id,
           parent_loop_id AS parent, _place(file, line_first, line_last, source_ranges) AS location,
           coverage_pct AS pct
    FROM loops SEMI JOIN _flamed USING (report, run)
    WHERE loop_id IS NOT NULL
    UNION ALL BY NAME
    SELECT 4 AS place, 'region' AS kind, report, run, module, function, short_name,
           _location(file, line, NULL) AS location, 100 * time_s / wall_s AS pct,
           row_number() OVER (PARTITION BY report, run ORDER BY module, address, function, file, line, time_s) AS id
    FROM regions SEMI JOIN _flamed USING (report, run) JOIN (SELECT report, run, wall_s FROM runs) USING (report, run)
    WHERE coalesce(level, 0) = 0 AND wall_s > 0
)
SELECT report, run, kind, coalesce(module, ''), coalesce(function, ''), coalesce(short_name, function, ''),
       coalesce(role, 'program') AS its_role, coalesce(code_key, ''), coalesce(location, ''), coalesce(id, 0), parent,
       coalesce(pct, 0), coalesce(_is_true_name(its_role, file, module, short_name), true) AS is_true,
       CASE WHEN is_true THEN true ELSE _call_name(short_name, true) IS NOT NULL END AS is_true_if_called
FROM code
ORDER BY place, module, function, id, pct DESC, location, code_key, short_name, role, parent
