-- What should be fixed first?
--
-- Each row is one change, with the most that it could save. Gains on one target
-- overlap, and waiting is often caused by serial code listed beside it: never
-- add gains across kinds.
--
-- The kinds, and their gains:
-- {descriptions}
--
-- param which = 'largest': largest for each report's run with most workers (of repeats, the median), or all
-- param min_pct = 0.1: leave out gains below this share of the wall time
-- column target: the code to change; for time in a runtime, its hottest function there and how many more
-- column gain_s: the most that the change could save
-- column speedup: of the whole application, by Amdahl's law
-- column gain_pct: gain_s as a share of the wall time
-- versions: latest
-- needs runs WHERE wall_s > 0: a wall time, or a table that implies one
-- empty: nothing would gain as much as min_pct of a run
-- scope: report
-- optional: app, run, gain_pct
-- chart bar: x=kind,target y=gain_pct by=report
WITH chosen AS MATERIALIZED (
    FROM _advised($versions, $which) WHERE wall_s > 0
), hot_functions AS MATERIALIZED (
    -- Their functions that could matter. is_serial says that few of the workers run one.
    SELECT app, report, run, c.workers, ranks, base, module, code_key, role, _label(function, short_name) AS label,
           clock_s, mean_s, max_thread_s, active_threads,
           c.workers > 1 AND (active_threads = 1 OR active_threads <= ranks AND c.workers > ranks
                              OR 8 * active_threads <= c.workers) AS is_serial
    FROM _functions() JOIN chosen c USING (app, report, run)
    WHERE wall_pct >= $min_pct OR coverage_pct >= $min_pct / 5
), hot_loops AS MATERIALIZED (
    -- Their loops that could matter.
    SELECT l.*, base, concat('loop ', loop_id, ' in ' || short_name, ' (' || location || ')') AS target
    FROM _loop_advice('chosen') l JOIN chosen USING (app, report, run)
    WHERE wall_pct >= $min_pct
), roles AS MATERIALIZED (
    -- The hot functions of each role together. target names the hottest, and counts the others.
    SELECT app, report, run, workers, ranks, role, _sum(mean_s) AS mean_s, max(clock_s) AS slowest_s,
           concat(_top(concat(module || ': ', label), mean_s), ' +' || nullif(count(*) - 1, 0)) AS target
    FROM hot_functions
    WHERE role <> 'program'
    GROUP BY app, report, run, workers, ranks, role
), libraries AS MATERIALIZED (
    FROM _libraries('chosen')
), gains AS (
    -- Each kind gives app, report, run, target, gain_s and advice.
    -- {parts}
)
SELECT app, report, run, part AS kind, target, gain_s,
       _speedup(gain_s, wall_s) AS speedup, 100 * gain_s / wall_s AS gain_pct,
       advice
FROM gains JOIN chosen USING (app, report, run)
WHERE gain_s > 0 AND gain_pct >= $min_pct
ORDER BY speedup DESC, family, version, run, kind, target, gain_s DESC, advice, app
