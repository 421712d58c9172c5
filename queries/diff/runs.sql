-- The runs of the report $1, in their order, with how each was made.
--
-- column facts: the facts to show where they differ, as a JSON object
-- column env: the environment as a JSON object
-- column flags: the compiler's options for the hottest function that has some; failing that, the report's own
-- column is_maqao: true also where the tool is unknown, as it is in the first format
-- column has_threads: whether functions have their slowest thread's time
WITH options AS (
    SELECT run, compiler_options AS flags, coverage_pct AS weight FROM _sampled() WHERE report = $1
    UNION ALL
    SELECT run, text, -1 FROM run_metrics WHERE report = $1 AND metric = 'compilation_flags'
)
SELECT run, config, wall_s, wall_estimated, sample_period_s, coalesce(setup_key, '') AS setup_key,
       json_object('workers', workers::VARCHAR, 'processes', processes::VARCHAR, 'threads', threads::VARCHAR,
                   'nodes', nodes::VARCHAR, 'cpu', cpu, 'host', host, 'command', command,
                   'mpi_command', mpi_command, 'dataset', dataset)::VARCHAR AS facts,
       coalesce(to_json(env)::VARCHAR, '{}') AS env, coalesce(flags, '') AS flags,
       cost, coalesce(event, '') AS event, coalesce(unit, CASE WHEN is_maqao THEN 's' END, '') AS unit, is_maqao,
       run IN (SELECT run FROM functions WHERE report = $1 AND max_thread_s IS NOT NULL) AS has_threads
FROM runs
JOIN (SELECT report, coalesce(tool, 'maqao') = 'maqao' AS is_maqao FROM reports) USING (report)
LEFT JOIN (SELECT run, _top(flags, weight) AS flags FROM options GROUP BY run) USING (run)
WHERE report = $1
ORDER BY run_index, run
