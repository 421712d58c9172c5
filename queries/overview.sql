-- What is loaded, and what is hottest in each run?
--
-- Where the hottest function's name may be only the nearest symbol, its library stands in its place.
--
-- column wall_estimated: true where a lone table only implies the wall time
-- column hottest: the function with most time on the clock; failing functions, that of such a loop or region
-- column hottest_pct: its time as a share of the wall time
-- column functions, loops, regions: how many the run has, without callers that were never sampled
-- versions: all
-- needs runs: a report
-- optional: app, wall_estimated, regions, loops, functions
-- chart bar: x=report,run y=wall_s
WITH counts AS (
    SELECT app, report, run, 1 AS kind, count(*) AS n, max(clock_s) AS longest_s,
           -- The coverage settles ties, and decides alone in a report without times.
           _top(if(_is_true_name(role, file, module, short_name), short_name, module),
                coalesce(clock_s, 0) + coalesce(coverage_pct, 0) / 1e6) AS name
    FROM (SELECT *, _clock(max_thread_s, time_s, avg_thread_s) AS clock_s FROM _sampled()) GROUP BY ALL
    UNION ALL
    SELECT app, report, run, 2, count(*), max(clock_s), _top(short_name, clock_s)
    FROM (SELECT *, _clock(max_thread_s, time_s, avg_thread_s) AS clock_s FROM loops) GROUP BY ALL
    UNION ALL
    SELECT app, report, run, 3, count(*), max(time_s), _top(short_name, time_s)
    FROM regions GROUP BY ALL
)
SELECT app, report, run, any_value(workers) AS workers, any_value(wall_s) AS wall_s,
       any_value(wall_estimated) AS wall_estimated, arg_min(name, kind) AS hottest,
       100 * arg_min(longest_s, kind) / nullif(any_value(wall_s), 0) AS hottest_pct,
       coalesce(max(n) FILTER (kind = 1), 0) AS functions,
       coalesce(max(n) FILTER (kind = 2), 0) AS loops,
       coalesce(max(n) FILTER (kind = 3), 0) AS regions
FROM runs JOIN reports USING (report) LEFT JOIN counts USING (app, report, run)
GROUP BY app, report, run, family, version, run_index
ORDER BY family, version, run_index, run, app
