-- an outermost parallel region, where the report has no functions.
SELECT app, report, run,
       concat_ws(' ', coalesce(r.short_name, 'a parallel region'), CASE WHEN is_twin THEN '(' || address || ')' END)
           AS target,
       location, time_s, function, if(has_namesake, function, short_name) AS short_name,
       printf('Threads wait for %.0f%% of this parallel region.', 100 * sync_s / nullif(time_s, 0)) AS evidence,
       CASE WHEN sync_s >= time_s / 10 THEN 'Try another schedule or chunk size, or nowait.'
            ELSE 'Profile its functions and loops to see why it takes so long.' END AS remedy,
       CASE WHEN sync_s >= time_s / 10 THEN sync_s END AS gain_s
FROM (
    SELECT *, count(*) OVER (PARTITION BY app, report, run, short_name, location) > 1 AS is_twin,
           min(function) OVER named < max(function) OVER named AS has_namesake
    FROM _regions() SEMI JOIN chosen USING (app, report, run) ANTI JOIN functions USING (app, report, run)
    WHERE coalesce(level, 0) = 0
    WINDOW named AS (PARTITION BY app, report, run, short_name)
) r
