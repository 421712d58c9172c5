-- The scaling series of the reports that are shown. It needs _scaled, with the rows of the canned query scaling.
SELECT app, report, run, workers, wall_s, speedup, efficiency, serial_fraction, ideal, baseline
FROM _scaled JOIN reports USING (report) SEMI JOIN _shown USING (app, family)
ORDER BY min((family, version)) OVER (PARTITION BY app, baseline), baseline, workers, family, version, run
