-- code that takes a twentieth of the wall time or more, and whose known gains are under a fifth of its time;
-- its gain is unknown. Without functions, that is a region or a loop.
SELECT app, report, run, target, function, time_s, NULL::DOUBLE AS gain_s,
       concat_ws(' ', printf('It takes %s s, %.0f%% of the run.', _figure(time_s), 100 * time_s / wall_s),
                 evidence, remedy) AS advice
FROM (
    SELECT app, report, run, concat(target, ' (' || location || ')') AS target, function, time_s,
           known_s AS gain_s, evidence, remedy
    FROM _program('hot_functions', 'hot_loops')
    UNION ALL BY NAME
    SELECT app, report, run, target, clock_s AS time_s, gain_s, evidence, remedy
    FROM hot_loops ANTI JOIN functions USING (app, report, run)
    UNION ALL BY NAME
    SELECT app, report, run, concat(short_name, ' ' || location, ' (', region, ')') AS target, time_s,
           sync_s AS gain_s, 'Profile its functions and loops to see why.' AS remedy
    FROM _regions() ANTI JOIN functions USING (app, report, run)
    WHERE coalesce(level, 0) = 0
)
JOIN (SELECT app, report, run, wall_s FROM chosen) USING (app, report, run)
WHERE time_s >= wall_s / 20 AND coalesce(gain_s, 0) < time_s / 5
