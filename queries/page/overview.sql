-- The runs of the reports that are shown.
SELECT * EXCLUDE (wall_estimated, family, version)
         REPLACE (run || CASE WHEN wall_estimated THEN ' (wall time estimated)' ELSE '' END AS run)
FROM overview() JOIN (SELECT app, report, family, version FROM _shown) USING (app, report)
ORDER BY family, version, workers, run, app
LIMIT 500
