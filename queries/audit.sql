-- Do the figures agree with each other?
--
-- This is what `perfql check` runs. An error is a contradiction beyond rounding;
-- a warning is a figure of MAQAO's that is off its own formula, a run too short
-- to trust, or a doubt from loading that can change an answer. Coverages are
-- printed to 0.01, so a sum may be off by half of that for each row.
-- Medians, which a stability page prints, need not add up.
--
-- column severity: error or warning
-- versions: all
-- needs runs: a report
-- empty: no contradiction, and nothing to warn of
-- scope: report
-- optional: app, run
WITH sums AS (
    SELECT app, report, run, 'functions' AS what, module, function,
           _sum(coverage_pct) AS total, count(*) AS n, max(max_thread_s) AS slowest_s
    FROM _sampled() GROUP BY ALL
    UNION ALL
    SELECT app, report, run, 'loops', module, function, _sum(coverage_pct), count(*), max(max_thread_s)
    FROM loops GROUP BY ALL
    UNION ALL
    SELECT app, report, run, 'categories', NULL, NULL, _sum(coverage_pct), count(*), NULL FROM categories GROUP BY ALL
), steps AS (
    -- The oldest directories state no version, and take their shares from times that are rounded to 0.01 s.
    SELECT app, report, run,
           greatest(0.01, CASE WHEN format = 'experiment' AND tool_version IS NULL THEN 1 / nullif(profiled_s, 0) END)
               AS step_pct
    FROM runs JOIN reports USING (report)
), efficiencies AS (
    SELECT app, report, run, loop_id, reported_efficiency, time_s,
           first_value(time_s) OVER own / nullif(time_s, 0) * first_value(workers) OVER own / workers AS expected
    FROM _loops()
    WHERE reported_efficiency IS NOT NULL
    WINDOW own AS (PARTITION BY app, report, module, loop_id ORDER BY run_index, time_s)
), findings AS (
    SELECT app, report, run, 'error' AS severity,
           printf('the %s add up to %.2f%% of the run', what, _sum(total)) AS problem
    FROM sums GROUP BY app, report, run, what
    HAVING _sum(total) > 100.02 + 0.005 * sum(n)
        + CASE WHEN run = 'median' THEN 5 WHEN what = 'categories' THEN 0.5 ELSE 0 END
    UNION ALL
    SELECT app, report, run, 'error',
           printf('the loops of %s have %.2f%%, and the function %.2f%%', function, l.total, f.total)
    FROM (FROM sums WHERE what = 'loops') l
    JOIN (FROM sums WHERE what = 'functions') f USING (app, report, run, module, function)
    JOIN steps USING (app, report, run)
    WHERE l.total > f.total * CASE WHEN run = 'median' THEN 1.1 ELSE 1 END + 0.51 * step_pct * (l.n + f.n) + 0.01
    UNION ALL
    SELECT app, report, run, 'error',
           printf('loop %d has %.2f%% without its nested loops, and %.2f%% with them',
                  loop_id, coverage_pct, inclusive_pct)
    FROM loops WHERE coverage_pct > inclusive_pct + 0.011
    UNION ALL
    SELECT app, report, run, 'error',
           printf('a thread spends %.2f s in %s, in a run of %.2f s', max(slowest_s), _top(function, slowest_s), wall_s)
    FROM sums JOIN runs USING (app, report, run)
    WHERE slowest_s > wall_s * CASE WHEN wall_estimated THEN 1.5 ELSE 1.1 END + 0.05
    GROUP BY app, report, run, wall_s
    UNION ALL
    SELECT app, report, run, 'error', printf('region %s synchronises for %.4g s of its %.4g s', region, sync_s, time_s)
    FROM _regions() WHERE sync_s > 1.02 * time_s + 1e-5
    UNION ALL
    SELECT app, report, run, 'warning', printf('the regions take %.4g s, in a run of %.4g s', _sum(time_s), wall_s)
    FROM regions JOIN runs USING (app, report, run) WHERE coalesce(level, 0) = 0
    GROUP BY app, report, run, wall_s HAVING _sum(time_s) > 1.05 * wall_s
    UNION ALL
    SELECT app, report, run, 'warning',
           printf('the overhead of %d region(s) is not sync over time; the furthest is %s, by %.2f points',
                  count(*), _top(region, off), max(off))
    FROM (SELECT *, abs(overhead_pct - 100 * sync_s / nullif(time_s, 0)) AS off FROM _regions())
    WHERE off > 0.1 + overhead_pct / 100 -- each figure has three digits
    GROUP BY app, report, run
    UNION ALL
    SELECT app, report, run, 'warning',
           printf('MAQAO''s efficiency of %d loop(s) is off its formula: '
                      || 'loop %d is given %.2f, where times and workers give %.2f',
                  count(*), _top(loop, time_s).id, _top(loop, time_s).given, _top(loop, time_s).expected)
    FROM (SELECT *, {'id': loop_id, 'given': reported_efficiency, 'expected': expected} AS loop FROM efficiencies)
    WHERE time_s >= 0.1 AND abs(reported_efficiency - expected) > 0.02 + expected * (0.03 + 0.01 / time_s)
    GROUP BY app, report, run
    UNION ALL
    SELECT app, report, run, 'warning',
           printf('only %.2f s were profiled: too few samples to trust', coalesce(profiled_s, wall_s))
    FROM runs JOIN reports USING (report)
    -- MAQAO's lone tables state no period. Other runs without one are instrumented.
    WHERE coalesce(profiled_s, wall_s) < 1 AND (sample_period_s IS NOT NULL OR coalesce(tool, 'maqao') = 'maqao')
    UNION ALL
    SELECT app, report, run, 'warning', concat(_location(origin_file, origin_line, origin_line) || ': ', message)
    FROM notices WHERE warning
)
SELECT app, report, run, severity, coalesce(problem, 'figures contradict each other') AS problem
FROM findings JOIN reports USING (report)
ORDER BY severity, family, version, run, problem, app
