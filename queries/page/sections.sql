-- The runs that get a section, each with a line of facts.
SELECT app, report, run,
       concat_ws(', ', workers || ' workers',
                 CASE WHEN wall_estimated THEN 'about ' ELSE '' END || round(wall_s, 2) || ' s',
                 'the median of ' || nullif(repeats, 1) || ' repeats', cpu) AS facts
FROM _shown
ORDER BY app, family, version
