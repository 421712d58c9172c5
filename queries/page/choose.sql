-- Fills the temporary tables that the page's other statements read.
--
-- It needs _matched, with the rows of matched.sql. _wanted gets the runs of the latest versions. _shown gets
-- the run that stands for each report, for the last 8 reports of the first 50 applications: more would
-- make the page too long to read and too large to mail.
CREATE OR REPLACE TEMP TABLE _wanted AS FROM _matched WHERE seen;

CREATE OR REPLACE TEMP TABLE _shown AS
FROM (
    SELECT app, report, run, family, version, workers, wall_s, wall_estimated, repeats, cpu,
           coalesce(started_at, loaded_at) AS measured_at
    FROM _points() SEMI JOIN _wanted USING (app, report, run)
    JOIN (SELECT report, loaded_at FROM reports) USING (report)
    -- The filter run may leave out the largest run.
    QUALIFY row_number() OVER (PARTITION BY app, report ORDER BY size_rank) = 1
)
QUALIFY row_number() OVER (PARTITION BY app ORDER BY measured_at DESC, family, version DESC) <= 8
    AND dense_rank() OVER (ORDER BY app) <= 50
