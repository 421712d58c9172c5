-- The costliest loops of each run that is shown.
SELECT report, run, loop_id, function, location, clock_s, wall_pct, vectorization_pct
FROM hot_loops(versions := 'all') SEMI JOIN _shown USING (app, report, run)
WINDOW ranking AS (PARTITION BY report, run ORDER BY clock_s DESC NULLS LAST,
    loop_id, function, location, clock_s, wall_pct, vectorization_pct)
QUALIFY row_number() OVER ranking <= 10
ORDER BY report, run, row_number() OVER ranking
