-- One run for each configuration: of repeats, the one with the middle wall time.
CREATE OR REPLACE TEMP MACRO _points(versions := 'all', per_workers := false) AS TABLE
SELECT *, median(wall_s) OVER repeated AS median_wall_s, count(*) OVER repeated AS repeats
FROM _seen(versions, per_workers)
WHERE seen
WINDOW repeated AS (PARTITION BY app, report, config)
QUALIFY row_number() OVER (PARTITION BY app, report, config ORDER BY wall_s, run_index, run) = (repeats + 1) // 2
