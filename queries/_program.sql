-- The program's costly code, each function once with its clones and outlined parts: where, why, and what to try.
--
-- of_functions: the name of a table from _hot_functions
-- of_loops: the name of a table from _loop_advice
-- column function, target: the full name and the short name of the part with most time
-- column location: that of its hottest loop, if this takes a quarter of its time; else its own, or its main call's
-- column loop_id: that loop
-- column evidence, remedy: sentences; NULL if the report tells nothing
-- column gain_s: the most that the remedy could save; NULL if that is unknown
-- column known_s: the largest gain of sharing the work, ending its growth or tuning all its loops, which overlap
CREATE OR REPLACE TEMP MACRO _program(of_functions, of_loops) AS TABLE
WITH code AS (
    SELECT app, report, run, code_key, any_value(workers) AS workers, any_value(ranks) AS ranks,
           _top({'function': function, 'module': module, 'name': short_name, 'location': location},
                coalesce(clock_s, coverage_pct)) AS main,
           _sum(clock_s) AS time_s, _sum(mean_s) AS mean_s, _sum(coverage_pct) AS coverage_pct,
           _sum(serial_s) AS serial_s, _sum(imbalance_s) AS imbalance_s,
           _top(active_threads, serial_s) AS serial_threads
    FROM query_table(of_functions)
    GROUP BY app, report, run, code_key
), parts AS (
    SELECT DISTINCT app, report, run, module, function, code_key FROM query_table(of_functions)
), its_loops AS (
    -- A comparison's loops have no module.
    SELECT app, report, run, code_key, _sum(gain_s) AS loops_gain_s,
           _top({'id': loop_id, 'location': location, 'time_s': clock_s, 'coverage_pct': coverage_pct,
                 'evidence': evidence, 'remedy': remedy, 'gain_s': gain_s, 'memory_bound': memory_bound},
                coalesce(clock_s, coverage_pct)) AS hottest
    FROM query_table(of_loops) l JOIN parts p USING (app, report, run, function)
    WHERE coalesce(l.module = p.module, true)
    GROUP BY app, report, run, code_key
), calls AS (
    SELECT p.app, p.report, p.run, p.code_key,
           _top({'location': _location(e.file, e.line, e.line), 'coverage_pct': e.coverage_pct}, e.coverage_pct) AS site
    FROM parts p JOIN call_edges e
        ON e.app = p.app AND e.report = p.report AND e.run = p.run AND e.callee = p.function
    SEMI JOIN (FROM functions WHERE role = 'program') f
        ON f.app = e.app AND f.report = e.report AND f.run = e.run AND f.function = e.caller
        AND f.code_key <> p.code_key
    WHERE e.line IS NOT NULL
    GROUP BY p.app, p.report, p.run, p.code_key
), weighed AS (
    SELECT *, least(1, coalesce(hottest.time_s / time_s, hottest.coverage_pct / coverage_pct, 0)) AS loop_share,
           loop_share >= 0.25 AS in_loop,
           coalesce(serial_s >= time_s / 4, false) AS is_serial,
           coalesce(imbalance_s >= time_s / 7, false) AS is_uneven,
           coalesce(growth_s >= time_s / 7, false) AS grows,
           coalesce(has_loops AND NOT in_loop AND site.coverage_pct >= coverage_pct / 4, false) AS is_called,
           ends_with(code_key, ':unknown function') AS is_nameless,
           greatest(coalesce(serial_s + imbalance_s, serial_s, imbalance_s), growth_s, loops_gain_s) AS known_s,
           -- Ranks that have a little more of everything are for the row of MPI to tell.
           CASE WHEN is_nameless THEN 'symbols'
                WHEN is_serial THEN 'serial'
                WHEN in_loop AND hottest.memory_bound THEN 'memory'
                WHEN grows AND growth_s = known_s THEN 'growth'
                WHEN is_uneven AND imbalance_s = known_s AND (ranks = 1 OR imbalance_s >= time_s / 3) THEN 'imbalance'
                WHEN in_loop AND hottest.remedy IS NOT NULL THEN 'loop'
                WHEN is_called THEN 'calls'
                WHEN is_uneven THEN 'imbalance' END AS fix
    FROM code
    LEFT JOIN (SELECT DISTINCT app, report, run, true AS has_loops FROM query_table(of_loops)) USING (app, report, run)
    LEFT JOIN its_loops USING (app, report, run, code_key)
    LEFT JOIN calls USING (app, report, run, code_key)
    LEFT JOIN _growth(of_functions) USING (app, report, run, code_key)
)
SELECT app, report, run, code_key, main.module AS module, if(is_nameless, NULL, main.function) AS function,
       CASE WHEN is_nameless THEN concat('code without a name', ' in ' || main.module) ELSE main.name END AS target,
       CASE WHEN in_loop THEN coalesce(hottest.location, main.location)
            WHEN is_called THEN coalesce(main.location, site.location)
            ELSE main.location END AS location,
       CASE WHEN in_loop THEN hottest.id END AS loop_id,
       time_s, coverage_pct,
       nullif(concat_ws(' ',
           CASE WHEN is_serial THEN printf('It is serial: %d of %d workers run it.', serial_threads, workers)
                WHEN is_uneven THEN printf('The slowest worker takes %s s, the mean one %s s.',
                                           _figure(time_s), _figure(mean_s)) END,
           CASE WHEN grows AND NOT coalesce(in_loop AND hottest.memory_bound, false) THEN on_growth END,
           CASE WHEN in_loop THEN concat_ws(' ', printf('Loop %d takes %.0f%% of it.', hottest.id, 100 * loop_share),
                                            CASE WHEN NOT is_serial THEN hottest.evidence END)
                WHEN hottest.id IS NOT NULL THEN 'No loop takes a quarter of it.' END,
           CASE WHEN is_called THEN 'Its main caller is at ' || site.location || '.' END
       ), '') AS evidence,
       CASE fix WHEN 'symbols' THEN 'Build with -g and do not strip the program, then profile again.'
                WHEN 'serial' THEN 'Parallelise it, or take it off the critical path.'
                WHEN 'memory' THEN hottest.remedy
                WHEN 'growth' THEN 'Look for saturated memory or shared cache lines.'
                WHEN 'imbalance' THEN 'Share its work more evenly.'
                WHEN 'loop' THEN hottest.remedy
                WHEN 'calls' THEN 'Call it less often, or inline it into its caller.'
                ELSE 'Look for work to leave out or reuse; the report shows no cause.' END AS remedy,
       CASE fix WHEN 'serial' THEN serial_s WHEN 'memory' THEN growth_s WHEN 'growth' THEN growth_s
                WHEN 'imbalance' THEN imbalance_s WHEN 'loop' THEN hottest.gain_s END AS gain_s,
       known_s
FROM weighed
