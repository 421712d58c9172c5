-- The call paths of one run, in any order. The parameters are its report and its label.
SELECT frames, loop_id, coalesce(callers_known, true), coverage_pct
FROM call_paths
WHERE report = $1 AND run = $2 AND coverage_pct > 0 AND len(frames) > 0
