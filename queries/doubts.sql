-- What makes a measurement doubtful?
--
-- The kinds, worst first:
-- unoptimised: code built without optimisation takes a tenth of the run or more.
-- short: under 1 s, under 1000 samples a thread, or too short by the report's own check.
-- workers: fewer ran than were configured.
-- unsampled: the busiest worker has no samples for a fifth of the wall time or more.
-- warning: the loader doubts something that can change an answer.
-- unpinned: the report found that the threads of a parallel run moved between cores.
-- estimated: the wall time or the number of workers is worked out, and not reported.
-- unit: the profile counts something else than time, or does not say what.
--
-- param which = 'largest': largest for each report's run with most workers (of repeats, the median), or all
-- column doubt: what is doubtful, in one sentence
-- versions: latest
-- needs runs: a run
-- empty: nothing casts doubt on these runs
-- scope: report
-- optional: app, run, kind
-- prose: doubt
WITH chosen AS MATERIALIZED (
    FROM _advised($versions, $which)
), checks AS MATERIALIZED (
    SELECT app, report, run, title FROM advice WHERE source = 'experiment'
), built AS MATERIALIZED (
    SELECT app, report, run, short_name, coverage_pct, compiler_options AS options
    FROM functions JOIN chosen USING (app, report, run)
    WHERE coalesce(100 * _clock(max_thread_s, time_s, avg_thread_s) / nullif(wall_s, 0), coverage_pct) >= 0.1
), unoptimised AS (
    SELECT app, report, run, _sum(coverage_pct) AS share_pct, count(DISTINCT short_name) AS names,
           _top(short_name, coverage_pct) AS hottest
    FROM built JOIN _flag_issues('built') USING (options)
    WHERE contains(issues, 'not optimised')
    GROUP BY app, report, run
), found AS (
    SELECT app, report, run, 1 AS severity, 'unoptimised' AS kind,
           printf('%s was built without optimisation (%.3g%% of the run).',
                  CASE WHEN names = 1 AND length(hottest) <= 24 THEN hottest ELSE 'Hot code' END,
                  least(share_pct, 100)) AS doubt
    FROM unoptimised WHERE share_pct >= 10
    UNION ALL
    SELECT app, report, run, 2, 'short',
           concat(printf('The run is too short to measure well: %.3g s', wall_s),
                  CASE WHEN samples < 1000 THEN printf(', about %.0f samples a thread', samples) END, '.')
    FROM (SELECT *, coalesce(profiled_s, wall_s) / nullif(sample_period_s, 0) AS samples FROM chosen)
    LEFT JOIN (SELECT DISTINCT app, report, run, true AS flagged FROM checks WHERE title = 'too short')
        USING (app, report, run)
    -- A long run with few samples is unsampled, and not short.
    WHERE wall_s > 0 AND (wall_s < 1 OR wall_s < 1000 * sample_period_s OR flagged AND wall_s < 10)
    UNION ALL
    SELECT app, report, run, 3, 'workers', printf('Only %d of %d configured workers ran.', workers, configured_workers)
    FROM chosen WHERE workers < configured_workers
    UNION ALL
    SELECT app, report, run, 4, 'unsampled',
           printf('The samples miss %.3g%% of the wall time, so shares describe only the rest.',
                  100 * unsampled_s / wall_s)
    FROM _active('chosen') WHERE unsampled_s >= wall_s / 5
    UNION ALL
    -- A report can have a warning for each of its rows, so only the first is told.
    SELECT c.app, c.report, c.run, 5, 'warning',
           concat(regexp_replace(upper(min(message)[1]) || min(message)[2:], '\.$', ''),
                  ' (and ' || nullif(count(DISTINCT message) - 1, 0) || ' more: see perfql check)', '.')
    FROM chosen c JOIN notices n ON n.report = c.report AND coalesce(n.run, c.run) = c.run
    WHERE warning
    GROUP BY c.app, c.report, c.run
    UNION ALL
    SELECT app, report, run, 6, 'unpinned', 'Threads were not pinned: they moved between cores, so times may vary.'
    FROM chosen SEMI JOIN (FROM checks WHERE title = 'threads not pinned') USING (app, report, run)
    WHERE workers IS DISTINCT FROM 1
    UNION ALL
    SELECT app, report, run, 7, 'estimated', 'The report states no wall time, so it is estimated from the rows.'
    FROM chosen WHERE wall_estimated AND wall_s > 0
    UNION ALL
    SELECT app, report, run, 8, 'estimated',
           concat('The number of workers is an estimate: ', workers, ' at a time',
                  ', of ' || observed_threads || ' threads', '.')
    FROM chosen WHERE workers_estimated AND workers > 0
    UNION ALL
    SELECT app, report, run, 9, 'unit',
           coalesce('The profile counts ' || unit || ', and not time.',
                    'The file states no unit, so there are only shares. The tag unit supplies one.')
    FROM chosen WHERE cost > 0 AND unit IS DISTINCT FROM 's'
)
SELECT app, report, run, kind, doubt
FROM found JOIN chosen USING (app, report, run)
ORDER BY family, version, run_index, run, app, severity
