-- The costliest functions of each run that is shown.
SELECT report, run, function, function AS short_name, clock_s, wall_pct, location
FROM hotspots(versions := 'all') SEMI JOIN _shown USING (app, report, run)
QUALIFY row_number() OVER (PARTITION BY report, run ORDER BY clock_s DESC NULLS LAST, function, module) <= 15
ORDER BY report, run, clock_s DESC NULLS LAST, function, module
