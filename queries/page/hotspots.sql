-- The costliest functions of each run that is shown.
SELECT report, run, function, module, clock_s, wall_pct, coverage_pct, threads
FROM hotspots(versions := 'all') SEMI JOIN _shown USING (app, report, run)
WINDOW ranking AS (PARTITION BY report, run ORDER BY clock_s DESC NULLS LAST,
    function, module, clock_s, wall_pct, coverage_pct, threads)
QUALIFY row_number() OVER ranking <= 15
ORDER BY report, run, row_number() OVER ranking
