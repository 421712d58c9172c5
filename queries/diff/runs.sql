-- The runs of some reports, in their order, with how each was made. The one parameter stands for all the reports.
--
-- column facts: the facts to show where they differ, as a JSON object
-- column env: the environment as a JSON object
-- column flags: the compiler's options for the hottest function that has some; failing that, the report's own
-- column is_maqao: true also where the tool is unknown, as it is in the first format
-- column has_threads: whether functions have their slowest thread's time
-- column is_exact: whether the profiler counts every event, so that its figures have no noise
WITH options AS (
    SELECT report, run, compiler_options AS flags, coverage_pct AS weight FROM _sampled() WHERE report IN ($1)
    UNION ALL
    SELECT report, run, text, -1 FROM run_metrics WHERE report IN ($1) AND metric = 'compilation_flags'
)
SELECT report, run, config, wall_s, wall_estimated, sample_period_s, coalesce(setup_key, '') AS setup_key,
       json_object('workers', workers::VARCHAR, 'processes', processes::VARCHAR, 'threads', threads::VARCHAR,
                   'nodes', nodes::VARCHAR, 'cpu', cpu, 'host', host, 'command', command,
                   'mpi_command', mpi_command, 'dataset', dataset)::VARCHAR AS facts,
       coalesce(to_json(env)::VARCHAR, '{}') AS env, coalesce(flags, '') AS flags,
       cost, coalesce(event, '') AS event, coalesce(unit, CASE WHEN is_maqao THEN 's' END, '') AS unit, is_maqao,
       coalesce(has_threads, false) AS has_threads, is_exact
FROM runs
JOIN (SELECT report, coalesce(tool, 'maqao') = 'maqao' AS is_maqao, tool IS NOT DISTINCT FROM 'callgrind' AS is_exact
      FROM reports) USING (report)
LEFT JOIN (SELECT report, run, _top(flags, weight) AS flags FROM options GROUP BY report, run) USING (report, run)
LEFT JOIN (SELECT report, run, count(max_thread_s) > 0 AS has_threads FROM functions WHERE report IN ($1) GROUP BY ALL)
    USING (report, run)
WHERE report IN ($1)
ORDER BY report, run_index, run
