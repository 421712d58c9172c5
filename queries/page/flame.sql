-- The frames of each run that is shown: each function before its loops, and those in tree order.
--
-- column owner: the module and function
-- column label: the function's short name; for a loop, its own name follows on a second line
-- column path: a loop's tree_path; empty for a function
SELECT report, run, concat(module, ': ', function) AS owner, coalesce(short_name, module, '?') AS label, '' AS path,
       _sum(clock_s) AS seconds
FROM _functions() SEMI JOIN _shown USING (app, report, run)
WHERE clock_s > 0
GROUP BY ALL
UNION ALL
SELECT report, run, concat(module, ': ', function),
       coalesce(short_name, module, '?') || chr(10) || concat_ws(' ', 'loop', loop_id, location),
       coalesce(tree_path, '0'), coalesce(clock_s, 0)
FROM _loops() SEMI JOIN _shown USING (app, report, run)
ORDER BY owner, path, label, seconds
