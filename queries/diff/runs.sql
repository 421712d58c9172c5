-- The runs of the report $1, in their order, with how each was made.
--
-- column facts: the facts to show where they differ, as a JSON object
-- column env: the environment as a JSON object
-- column flags: the compiler's options for the hottest function that has some; failing that, the report's own
WITH options AS (
    SELECT run, compiler_options AS flags, coverage_pct AS weight FROM _sampled() WHERE report = $1
    UNION ALL
    SELECT run, text, -1 FROM run_metrics WHERE report = $1 AND metric = 'compilation_flags'
)
SELECT run, config, wall_s, wall_estimated, sample_period_s, coalesce(setup_key, '') AS setup_key,
       json_object('workers', workers::VARCHAR, 'processes', processes::VARCHAR, 'threads', threads::VARCHAR,
                   'nodes', nodes::VARCHAR, 'cpu', cpu, 'host', host, 'command', command,
                   'mpi_command', mpi_command, 'dataset', dataset)::VARCHAR AS facts,
       coalesce(to_json(env)::VARCHAR, '{}') AS env, coalesce(flags, '') AS flags
FROM runs LEFT JOIN (SELECT run, _top(flags, weight) AS flags FROM options GROUP BY run) USING (run)
WHERE report = $1
ORDER BY run_index
