-- What takes the time, where is it, and what can be tried?
--
-- This is what `perfql why` prints. Each cost comes once, with all that is known of it. Times are those
-- of the slowest worker, but the mean for waiting, so the shares can add up to more than 100.
--
-- The kinds:
-- {descriptions}
--
-- param which = 'largest': largest for each report's run with most workers (of repeats, the median), or all
-- param min_pct = 0.5: leave out costs below this share
-- column target: the code; a library's time is one row
-- column location: the line of the program to look at
-- column time_s: its time on the clock; NULL if the report has shares alone
-- column share_pct: its share of what share_of names
-- column share_of: wall time or, without that or time_s, profile: the run's cost in its unit
-- column evidence: why it costs so much, as far as the report tells
-- column remedy: what to try
-- column gain_s: the most that this could save; NULL if that is unknown
-- column gain_pct: gain_s as a share of the wall time
-- column function, short_name, loop_id: where in the program to look closer
-- versions: latest
-- needs runs: a report
-- empty: the report has no functions, loops or regions
-- scope: report
-- prose: evidence, remedy
-- optional: app, run, function, short_name, gain_pct, loop_id, share_of, kind
-- chart bar: x=target y=share_pct by=report
WITH chosen AS MATERIALIZED (
    FROM _advised($versions, $which)
), hot_functions AS MATERIALIZED (
    FROM _hot_functions('chosen', $min_pct / 5)
), hot_loops AS MATERIALIZED (
    FROM _loop_advice('chosen') WHERE wall_pct >= $min_pct / 10 OR coverage_pct >= $min_pct / 10
), found AS (
    -- Each kind gives app, report, run, target and time_s, and what it knows of these.
    SELECT NULL::VARCHAR AS location, NULL::DOUBLE AS coverage_pct, NULL::VARCHAR AS evidence, NULL::VARCHAR AS remedy,
           NULL::DOUBLE AS gain_s, NULL::VARCHAR AS function, NULL::VARCHAR AS short_name, NULL::BIGINT AS loop_id
    WHERE false
    UNION ALL BY NAME
    -- {parts}
), bounded AS (
    SELECT * REPLACE (CASE WHEN gain_s > time_s THEN time_s WHEN gain_s > 0 THEN gain_s END AS gain_s) FROM found
)
SELECT app, report, run, part AS kind, target, location, time_s,
       coalesce(100 * time_s / nullif(wall_s, 0), coverage_pct) AS share_pct,
       CASE WHEN time_s / nullif(wall_s, 0) IS NULL THEN 'profile' ELSE 'wall time' END AS share_of,
       evidence, remedy, gain_s, 100 * gain_s / nullif(wall_s, 0) AS gain_pct,
       function, CASE WHEN function IS NOT NULL THEN coalesce(short_name, function) END AS short_name, loop_id
FROM bounded JOIN (SELECT app, report, run, family, version, wall_s FROM chosen) USING (app, report, run)
WHERE share_pct >= $min_pct
ORDER BY family, version, app, run, time_s DESC NULLS LAST, share_pct DESC, target, location, evidence
