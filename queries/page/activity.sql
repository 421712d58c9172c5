-- The phases of each run that is shown, unless it has one worker, who is at work throughout.
SELECT *
FROM phases(versions := 'all') SEMI JOIN _shown USING (app, report, run)
QUALIFY count(*) OVER (PARTITION BY report, run) > 1
        OR (report, run) IN (SELECT (report, run) FROM runs WHERE workers > 1)
ORDER BY report, run, from_s, to_s, active_threads
