-- What should be fixed first?
--
-- Each row is one change, with the most that it could save. Gains on one target
-- overlap, and waiting is often caused by serial code listed beside it: never
-- add gains across kinds. A row without a known gain ranks as if it gained a fifth
-- of its time. Code that takes a fifth of the wall time is among its report's first ten rows.
--
-- The kinds, and their gains:
-- {descriptions}
--
-- param which = 'largest': largest for each report's run with most workers (of repeats, the median), or all
-- param min_pct = 0.1: leave out gains below this share of the wall time
-- column target: the code to change; time in a library is charged to the program's line that calls it
-- column gain_s: the most that the change could save; NULL if that is unknown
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
    FROM _hot_functions('chosen', $min_pct)
), hot_loops AS MATERIALIZED (
    SELECT *, concat('loop ', loop_id, ' in ' || short_name, ' (' || location || ')') AS target
    FROM _loop_advice('chosen')
    WHERE wall_pct >= $min_pct
), libraries AS MATERIALIZED (
    FROM _libraries('chosen')
), gains AS (
    -- Each kind gives app, report, run, target, gain_s and advice. It may add the function that the target is in,
    -- and the target's own time_s, which it must where the gain is unknown.
    -- {parts}
), code AS (
    SELECT app, report, run, function, _top(code_key, summed_s) AS code_key, max(summed_s) AS code_s
    FROM (SELECT *, sum(clock_s) OVER (PARTITION BY app, report, run, code_key) AS summed_s FROM hot_functions)
    GROUP BY app, report, run, function
), weighed AS (
    SELECT *, coalesce(gain_s, time_s / 5) / wall_s AS weight,
           coalesce(greatest(code_s, time_s) >= wall_s / 5, false) AND row_number() OVER (
               PARTITION BY app, report, run, coalesce(code_key, target) ORDER BY weight DESC, part, target, advice) = 1
               AS must_show
    FROM gains
    JOIN (SELECT app, report, run, family, version, wall_s FROM chosen) USING (app, report, run)
    LEFT JOIN code USING (app, report, run, function)
    WHERE coalesce(gain_s, time_s) > 0 AND 100 * coalesce(gain_s, time_s) / wall_s >= $min_pct
), placed AS (
    -- The best row of large code moves up, just above the row that would otherwise fill the first ten.
    SELECT *, count(*) FILTER (must_show) OVER own AS musts,
           list(weight ORDER BY weight DESC) FILTER (NOT must_show) OVER own AS others
    FROM weighed
    WINDOW own AS (PARTITION BY app, report, run)
)
SELECT app, report, run, part AS kind, target, gain_s,
       _speedup(gain_s, wall_s) AS speedup, 100 * gain_s / wall_s AS gain_pct, advice
FROM placed
ORDER BY greatest(weight, CASE WHEN must_show THEN others[greatest(11 - musts, 1)] END) DESC, must_show DESC,
         family, version, run, kind, target, gain_s DESC, advice, app
