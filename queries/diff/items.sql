-- Everything in some reports that has a time, to be matched with the same in the others.
-- The one parameter stands for all the reports. One statement serves them all, since planning is most of its time.
--
-- column kind: category, module, function, loop or region
-- column name: that of the category or function
-- column id: a loop's id, or a region's address
-- column line_first, line_last: 0 if unknown
-- column is_outer: true for a loop with others inside
-- column is_nearest: true for a function whose name may be only a library's nearest symbol
-- column clock_s: its time on the clock
-- column has_slowest: whether that is the slowest thread's time
-- column share_s: its time by its share of the samples, which is compared if either side lacks the slowest thread's
WITH own_runs AS NOT MATERIALIZED (FROM runs WHERE report IN ($1)),
items AS (
    SELECT 'category' AS kind, report, run, category AS name, _clock(max_thread_s, time_s, NULL) AS clock_s,
           max_thread_s IS NOT NULL AS has_slowest, time_s AS share_s
    FROM _categories('own_runs') WHERE report IN ($1)
    UNION ALL BY NAME
    SELECT 'module' AS kind, report, run, module, clock_s, has_slowest, time_s AS share_s
    FROM _modules('own_runs') WHERE report IN ($1)
    UNION ALL BY NAME
    SELECT 'function' AS kind, report, run, module, function AS name, code_key, short_name, role,
           NOT _is_true_name(role, file, module, short_name) AS is_nearest,
           file, line_first, line_last, clock_s,
           max_thread_s IS NOT NULL AS has_slowest, _clock(NULL, time_s, avg_thread_s) AS share_s
    FROM _functions() WHERE report IN ($1)
    UNION ALL BY NAME
    SELECT 'loop' AS kind, report, run, module, function AS name, loop_id::VARCHAR AS id,
           location, file, line_first, line_last, level IN ('Outermost', 'InBetween') AS is_outer, clock_s,
           max_thread_s IS NOT NULL AS has_slowest, _clock(NULL, time_s, avg_thread_s) AS share_s
    FROM _loops() WHERE report IN ($1) AND active_threads IS DISTINCT FROM 0
    UNION ALL BY NAME
    SELECT 'region' AS kind, report, run, module, function AS name, coalesce(address, origin_line::VARCHAR) AS id,
           location, file, line AS line_first, line AS line_last,
           time_s AS clock_s, true AS has_slowest, time_s AS share_s
    FROM _regions() WHERE report IN ($1)
)
SELECT report, kind, coalesce(module, '') AS module, coalesce(name, '') AS name, coalesce(id, '') AS id, run,
       coalesce(file, '') AS file, coalesce(line_first, 0) AS line_first, coalesce(line_last, 0) AS line_last,
       coalesce(location, '') AS location, coalesce(is_outer, false) AS is_outer,
       coalesce(code_key, '') AS code_key, coalesce(short_name, '') AS short_name, coalesce(role, '') AS role,
       coalesce(is_nearest, false) AS is_nearest,
       clock_s, coalesce(share_s, clock_s) AS share_s, has_slowest
FROM items
WHERE clock_s IS NOT NULL
ORDER BY ALL
