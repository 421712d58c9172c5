-- The lasting changes in each series, of the run and of its functions.
--
-- Nights are compared only with those that measure their code in the same way: by the slowest thread's time, or else
-- by the cost over all threads, or else by shares. The run is its wall time, or its cost if no night has a wall time.
--
-- of_nights: the name of a table of _nights()
-- least_pct: the share of the run below which a change does not matter
-- column series, nth: the first point after the change
-- column old_nth: the last one before it
-- column old, new: the medians on both sides, in the unit
-- column run_pct, in_place_of: as in the query changes
-- column explains: true for a function unless it is known to make up under a quarter of the run's change
-- column place: the row's order among those of its night: the run, then the code that explains most
CREATE OR REPLACE TEMP MACRO _changes(of_nights, least_pct := 1) AS TABLE
WITH long_series AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY series, nth) AS point FROM query_table(of_nights) WHERE nights >= 6
), code AS NOT MATERIALIZED (
    SELECT point, code_key, function, short_name, role, max_thread_s, f.cost, coverage_pct,
           _clock(max_thread_s, time_s, avg_thread_s) AS clock_s
    FROM _sampled() f JOIN long_series USING (app, report, run)
), measured AS (
    SELECT *, CASE WHEN has_clock AND wall_s > 0 THEN 'clock' WHEN has_cost AND cost > 0 THEN 'cost'
                   WHEN has_share THEN 'share' END AS basis,
           CASE WHEN basis IS NOT NULL OR cost > 0 AND wall_s IS NULL
                THEN concat_ws('|', basis, CASE WHEN tool <> 'maqao' THEN concat_ws('|', event, unit) END,
                               CASE WHEN unit = 'samples' THEN sample_period_s END) END AS measure
    FROM long_series LEFT JOIN (
        SELECT point, count(max_thread_s) > 0 AS has_clock, count(cost) > 0 AS has_cost,
               count(coverage_pct) > 0 AS has_share
        FROM code GROUP BY point) USING (point)
), filled AS (
    -- A night without code still has a wall time, which goes with those of the nights around it.
    SELECT *, coalesce(last_value(measure IGNORE NULLS) OVER (PARTITION BY series ORDER BY nth),
                       arg_min(measure, nth) OVER (PARTITION BY series)) AS stretch_measure
    FROM measured
), points AS MATERIALIZED (
    SELECT *, min(point) OVER alike AS stretch, row_number() OVER (alike ORDER BY nth) AS night,
           count_if(wall_s > 0) OVER alike > 0 AS has_wall,
           CASE WHEN has_wall THEN nullif(wall_s, 0) ELSE nullif(cost, 0) END AS run_amount,
           CASE basis WHEN 'clock' THEN wall_s WHEN 'cost' THEN cost WHEN 'share' THEN 100 END AS whole,
           CASE basis WHEN 'clock' THEN 's' WHEN 'cost' THEN unit WHEN 'share' THEN '%' END AS code_unit
    FROM filled
    WINDOW alike AS (PARTITION BY series, stretch_measure)
), tracks AS MATERIALIZED (
    SELECT *, row_number() OVER (PARTITION BY stretch ORDER BY code_key) AS code
    FROM (
        SELECT stretch, code_key, min(function) AS function, min(short_name) AS short_name, min(role) AS role,
               list(night::DOUBLE) AS nights,
               list(CASE basis WHEN 'clock' THEN clock_s WHEN 'cost' THEN code.cost ELSE coverage_pct END) AS amounts
        FROM code JOIN (SELECT point, stretch, night, basis FROM points) USING (point)
        GROUP BY stretch, code_key)
), stretches AS (
    SELECT stretch, list(run_amount ORDER BY night) AS run_amounts, list(whole ORDER BY night) AS wholes,
           max(CASE code_unit WHEN 's' THEN sample_period_s WHEN 'samples' THEN 1 END) AS one_sample,
           min(code_unit) AS code_unit, min(CASE WHEN has_wall THEN 's' ELSE unit END) AS run_unit
    FROM points GROUP BY stretch
), found AS MATERIALIZED (
    SELECT stretch, code_unit, run_unit,
           unnest(_change_points(run_amounts, wholes, coalesce(nights, []), coalesce(amounts, []),
                                 coalesce(one_sample, 0), least_pct::DOUBLE / 100), recursive := true)
    FROM stretches LEFT JOIN (
        SELECT stretch, list(nights ORDER BY code) AS nights, list(amounts ORDER BY code) AS amounts
        FROM tracks GROUP BY stretch) USING (stretch)
), moved AS MATERIALIZED (
    SELECT *, new - old AS delta, coalesce(role IN ('sync', 'mpi'), false) AS waits
    FROM found LEFT JOIN (SELECT stretch, code, function, short_name, role FROM tracks) USING (stretch, code)
), rivals AS (
    -- Inlining, a new name and new arguments all end one function and give about as much to another.
    SELECT a.stretch, a.night, a.code, b.code AS other, coalesce(b.short_name, b.function) AS in_place_of,
           a.delta + b.delta AS net
    FROM moved a JOIN moved b USING (stretch, night)
    WHERE a.code > 0 AND b.code > 0 AND 0 IN (a.old, a.new, b.old, b.new) AND abs(net) <= abs(a.delta - b.delta) / 10
), swaps AS (
    FROM rivals
    QUALIFY row_number() OVER (PARTITION BY stretch, night, code ORDER BY abs(net), other) = 1
        AND row_number() OVER (PARTITION BY stretch, night, other ORDER BY abs(net), code) = 1
), weighed AS (
    -- Workers wait for slow code, so waiting counts only for what the other code's change leaves of it.
    -- Waiting that changes all alone has cost nothing.
    SELECT *, coalesce(net, delta) AS own,
           sum(CASE WHEN code > 0 AND NOT waits THEN abs(own) ELSE 0 END)
               OVER (PARTITION BY stretch, night, own > 0) AS working,
           max(CASE WHEN code = 0 THEN delta END) OVER (PARTITION BY stretch, night) AS run_delta
    FROM moved LEFT JOIN swaps USING (stretch, night, code)
    QUALIFY NOT bool_and(waits) OVER (PARTITION BY stretch, night)
)
SELECT series, nth, old_nth, CASE WHEN code = 0 THEN 'run' ELSE 'function' END AS kind,
       CASE WHEN code > 0 THEN coalesce(short_name, function) WHEN has_wall THEN 'wall time' ELSE 'total' END AS name,
       function, CASE WHEN code = 0 THEN run_unit ELSE code_unit END AS unit,
       round(old, 9) AS old, round(new, 9) AS new, 100 * round(delta, 9) / nullif(round(old, 9), 0) AS delta_pct,
       100 * round(delta, 9) / CASE WHEN code = 0 THEN nullif(round(old, 9), 0) ELSE old_whole END AS run_pct,
       CASE WHEN delta > 0 THEN in_place_of END AS in_place_of, nights_before, nights_after,
       code > 0 AND (run_delta IS NULL OR code_unit <> run_unit OR own / run_delta >= 0.25) AS explains,
       row_number() OVER (PARTITION BY stretch, night ORDER BY code > 0, (own > 0) <> (run_delta > 0),
                          round(abs(own) - CASE WHEN waits THEN working ELSE 0 END, 9) DESC, delta < 0, code) AS place
FROM weighed JOIN (
    SELECT stretch, night, series, nth, has_wall, lag(whole IGNORE NULLS) OVER so_far AS old_whole,
           lag(CASE WHEN coalesce(run_amount, whole) IS NOT NULL THEN nth END IGNORE NULLS) OVER so_far AS old_nth
    FROM points WINDOW so_far AS (PARTITION BY stretch ORDER BY night)) USING (stretch, night)
