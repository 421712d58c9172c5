-- What could be asked for in each run: the short names of its functions and the ids of its loops, the hottest first.
--
-- param which = 'largest': as in _advised
-- versions: latest
-- scope: report
SELECT app, report, run, kind, name
FROM (
    SELECT app, report, run, 'function' AS kind, short_name AS name, coverage_pct FROM functions
    UNION ALL SELECT app, report, run, 'function', short_name, coverage_pct FROM loops
    UNION ALL SELECT app, report, run, 'function', short_name, NULL FROM regions
    UNION ALL SELECT app, report, run, 'loop', loop_id::VARCHAR, coverage_pct FROM loops
) SEMI JOIN _advised($versions, $which) USING (app, report, run)
WHERE name IS NOT NULL
ORDER BY coverage_pct DESC NULLS LAST, name
