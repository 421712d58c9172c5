-- The rows of costs, with each gain as a share of the wall time, and a name that is easy to type.
--
-- param which = 'largest': as in _advised
-- versions: latest
-- scope: report
SELECT c.*, 100 * gain_s / nullif(wall_s, 0) AS gain_pct, coalesce(short_name, function) AS short_name
FROM costs(which := $which, versions := $versions) c
JOIN (SELECT app, report, run, wall_s FROM runs) USING (app, report, run)
LEFT JOIN (
    SELECT report, function, min(short_name) AS short_name FROM functions GROUP BY report, function
) USING (report, function)
ORDER BY report, run, share_pct DESC, target, location, evidence
