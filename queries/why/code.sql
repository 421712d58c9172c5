-- All that is known of one function or one loop: a row for each run and module that has it.
--
-- param which = 'largest': as in _advised
-- param function_name = '': a full or a short name; its clones and outlined parts come along
-- param loop_number = '': a loop's id
-- versions: latest
-- scope: report
WITH chosen AS MATERIALIZED (
    FROM _advised($versions, $which)
), named AS MATERIALIZED (
    -- A table of loops or regions names functions that have no row of their own.
    SELECT app, report, run, module, function, min(short_name) AS short_name, min(symbol) AS symbol,
           coalesce(min(code_key), min(short_name), function) AS code_key
    FROM (
        SELECT app, report, run, module, function, short_name, symbol, code_key FROM functions
        UNION ALL SELECT app, report, run, module, function, short_name, NULL, NULL FROM loops
        UNION ALL SELECT app, report, run, module, function, short_name, symbol, NULL FROM regions
    ) SEMI JOIN chosen USING (app, report, run)
    GROUP BY app, report, run, module, function
), members AS MATERIALIZED (
    -- The functions of each subject, or the one that holds its loop.
    SELECT *, dense_rank() OVER (ORDER BY app, report, run, module, code_key) AS subject
    FROM (
        SELECT app, report, run, module, function, code_key, NULL::BIGINT AS wanted_loop
        FROM named
        QUALIFY bool_or($function_name::VARCHAR IN (function, short_name, symbol))
                OVER (PARTITION BY app, report, run, code_key)
        UNION
        SELECT app, report, run, module, function, NULL, loop_id
        FROM loops SEMI JOIN chosen USING (app, report, run)
        WHERE loop_id = try_cast($loop_number AS BIGINT)
    )
), involved AS MATERIALIZED (
    FROM chosen SEMI JOIN members USING (app, report, run)
), its_loops AS MATERIALIZED (
    SELECT subject, wanted_loop, l.* FROM _loop_advice('involved') l JOIN members m USING (app, report, run)
    WHERE (l.module, l.function) = (m.module, m.function) AND (wanted_loop IS NULL OR loop_id = wanted_loop)
), its_functions AS MATERIALIZED (
    SELECT subject, f.*
    FROM _functions('involved') f JOIN members m USING (app, report, run)
    WHERE (f.module, f.function) = (m.module, m.function) AND wanted_loop IS NULL
), times AS (
    SELECT subject, _sum(clock_s) AS time_s, _sum(wall_pct) AS wall_pct, _sum(coverage_pct) AS coverage_pct,
           _top(location, CASE WHEN location IS NOT NULL THEN coalesce(clock_s, coverage_pct, 0) END) AS location,
           -- The extremes of several parts may be those of different threads, so they do not add up.
           CASE WHEN count(*) = 1 AND max(max_thread_s) IS NOT NULL THEN
               {'count': max(active_threads), 'min_s': max(min_thread_s), 'mean_s': max(avg_thread_s),
                'max_s': max(max_thread_s), 'slowest': NULL::VARCHAR} END AS stated_threads
    FROM (FROM its_functions UNION ALL BY NAME FROM its_loops WHERE wanted_loop IS NOT NULL)
    GROUP BY subject
), each_thread AS (
    SELECT subject, _sum(time_s) AS time_s,
           concat_ws(' ', 'thread ' || thread, coalesce('of rank ' || rank, 'of process ' || process),
                     'on ' || host) AS name
    FROM (FROM thread_functions UNION ALL BY NAME FROM thread_loops) t JOIN members m USING (app, report, run)
    WHERE (t.module, t.function, loop_id) = (m.module, m.function, wanted_loop) AND t.time_s IS NOT NULL
    GROUP BY subject, host, process, rank, thread
), threads AS (
    SELECT subject, {'count': count(*), 'min_s': min(time_s), 'mean_s': _sum(time_s) / count(*),
                     'max_s': max(time_s), 'slowest': nullif(_top(name, time_s), '')} AS threads
    FROM each_thread GROUP BY subject
), steps AS MATERIALIZED (
    -- Each frame of each path. A library's symbol may be only the nearest one, and then the library is named.
    SELECT subject, path, depth, last_depth, coverage_pct, callers_known,
           coalesce(role, 'program') = 'program' AS is_program,
           lag(role) OVER (PARTITION BY path ORDER BY depth) = 'program' AS is_called,
           CASE WHEN is_program THEN short_name
                ELSE coalesce(_call_name(short_name, is_called), f.module, short_name) END AS name,
           _location(file, line, NULL) AS location,
           list_contains(own, (f.module, f.function))
               AND (wanted_loop IS NULL OR depth = last_depth AND loop_id IS NOT DISTINCT FROM wanted_loop) AS is_own
    FROM (
        SELECT *, unnest(frames) AS frame, generate_subscripts(frames, 1) AS depth, len(frames) AS last_depth
        FROM (SELECT *, row_number() OVER () AS path FROM call_paths JOIN (
            SELECT app, report, run, subject, wanted_loop, list((module, function)) AS own FROM members GROUP BY ALL
        ) USING (app, report, run))
    ) JOIN call_frames f USING (app, report, run, frame)
), paths AS MATERIALIZED (
    -- The paths through the subject, each once. The caller is the nearest frame of the program, if there is one.
    SELECT subject, any_value(coverage_pct) AS coverage_pct, any_value(callers_known) AS callers_known,
           arg_max({'name': name, 'location': location}, (is_program, depth))
               FILTER (depth < first_own) AS caller,
           any_value(name) FILTER (depth = last_own + 1) AS callee,
           any_value(location) FILTER (depth = last_own) AS call_site
    FROM (
        SELECT *, min(depth) FILTER (is_own) OVER (PARTITION BY path) AS first_own,
               max(depth) FILTER (is_own) OVER (PARTITION BY path) AS last_own
        FROM steps
    )
    WHERE first_own IS NOT NULL
    GROUP BY subject, path
), totals AS MATERIALIZED (
    SELECT subject, _sum(coverage_pct) AS total_pct,
           100 * _sum(CASE WHEN callers_known THEN coverage_pct ELSE 0 END) / nullif(total_pct, 0) AS explained_pct
    FROM paths GROUP BY subject
), calls AS (
    SELECT subject, list(call ORDER BY pct DESC, name, location) FILTER (is_caller) AS callers,
           list(call ORDER BY pct DESC, name, location) FILTER (NOT is_caller) AS callees
    FROM (
        SELECT *, {'name': name, 'location': location, 'share_pct': 100 * pct / total_pct, 'coverage_pct': pct} AS call
        FROM (
            SELECT subject, true AS is_caller, caller.name AS name, caller.location AS location,
                   _sum(coverage_pct) AS pct
            FROM paths GROUP BY ALL
            UNION ALL SELECT subject, false, callee, call_site, _sum(coverage_pct) FROM paths GROUP BY ALL
        ) JOIN totals USING (subject)
        WHERE name IS NOT NULL AND pct > 0
    )
    GROUP BY subject
), loop_lists AS (
    SELECT subject, list({'loop_id': loop_id, 'location': location, 'time_s': clock_s, 'wall_pct': wall_pct,
                          'coverage_pct': coverage_pct, 'evidence': evidence, 'remedy': remedy, 'gain_s': gain_s,
                          'gain_pct': 100 * gain_s / nullif(wall_s, 0)}
                         ORDER BY clock_s DESC NULLS LAST, coverage_pct DESC NULLS LAST, loop_id) AS loops
    FROM its_loops GROUP BY subject
), region_lists AS (
    SELECT subject, list({'location': _location(file, line, NULL), 'time_s': time_s, 'sync_s': sync_s}
                         ORDER BY time_s DESC NULLS LAST, file, line, sync_s) AS regions
    FROM regions r JOIN members m USING (app, report, run)
    WHERE (r.module, r.function) = (m.module, m.function) AND wanted_loop IS NULL
    GROUP BY subject
), each_advice AS (
    -- Loops often get the same advice with other figures. It comes once, in the words of the costliest.
    SELECT subject, title, remedy, max(weight) AS weight, _top(text, weight) AS text,
           min(list_position(['high', 'medium', NULL, 'low'], severity)) AS urgency,
           list(loop_id ORDER BY weight DESC, loop_id) FILTER (loop_id IS NOT NULL AND is_first) AS loop_ids
    FROM (
        SELECT m.subject, a.*, coalesce(l.clock_s, l.coverage_pct, 0) AS weight,
               row_number() OVER (PARTITION BY m.subject, a.loop_id, title, a.remedy) = 1 AS is_first
        FROM advice a JOIN members m USING (app, report, run)
        LEFT JOIN its_loops l ON l.subject = m.subject AND l.loop_id = a.loop_id
        WHERE (a.module, a.function) = (m.module, m.function) AND (m.wanted_loop IS NULL OR a.loop_id = m.wanted_loop)
    )
    GROUP BY subject, title, remedy
), advice_lists AS (
    SELECT subject, list({'severity': ['high', 'medium', NULL, 'low'][urgency], 'title': title, 'text': text,
                          'remedy': remedy, 'loop_ids': loop_ids}
                         ORDER BY weight DESC, urgency, title, remedy) AS advice
    FROM each_advice GROUP BY subject
), subjects AS (
    SELECT app, report, run, subject, module, wanted_loop AS loop_id, _top(function, -length(function)) AS function,
           list(function ORDER BY function) FILTER (function IS NOT NULL) AS parts
    FROM members GROUP BY app, report, run, subject, module, wanted_loop
)
SELECT app, report, run, module, function, loop_id, parts, location, time_s, wall_pct, coverage_pct,
       CASE WHEN loop_id IS NULL THEN total_pct END AS with_callees_pct, explained_pct,
       coalesce(threads, stated_threads) AS threads, callers, callees, loops, regions, advice, path AS report_path
FROM subjects
JOIN (SELECT report, path FROM reports) USING (report)
LEFT JOIN times USING (subject) LEFT JOIN threads USING (subject) LEFT JOIN totals USING (subject)
LEFT JOIN calls USING (subject) LEFT JOIN loop_lists USING (subject) LEFT JOIN region_lists USING (subject)
LEFT JOIN advice_lists USING (subject)
ORDER BY report, run, time_s DESC NULLS LAST, coverage_pct DESC NULLS LAST, subject
