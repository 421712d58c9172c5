-- MPI, the threading runtime, atomics, maths or the system, charged to the program's line that calls it.
SELECT app, report, run, target, location, time_s, coverage_pct, evidence, remedy, gain_s, caller AS function,
       caller_name AS short_name
FROM _libraries('chosen') JOIN (SELECT app, report, run, workers FROM chosen) USING (app, report, run)
-- A lone worker has nobody to wait for, so its time in a threading runtime is told only if it is large.
WHERE NOT coalesce(role = 'sync' AND workers = 1 AND coverage_pct < 5, false)
