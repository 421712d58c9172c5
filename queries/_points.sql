-- One run for each configuration: of repeats, the one with the middle wall time.
CREATE OR REPLACE TEMP MACRO _points() AS TABLE
SELECT *, median(wall_s) OVER repeated AS median_wall_s, count(*) OVER repeated AS repeats
FROM runs
WINDOW repeated AS (PARTITION BY app, report, config)
QUALIFY row_number() OVER (PARTITION BY app, report, config ORDER BY wall_s, run_index) = (repeats + 1) // 2
