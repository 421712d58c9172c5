-- Which run of each report is diagnosed?
--
-- param which = 'largest': as in _advised
-- column runs: how many the report has
-- column roles: the shares of its samples by role, for a run that has no budget
-- versions: latest
-- scope: report
WITH chosen AS MATERIALIZED (
    FROM _advised($versions, $which)
), shares AS (
    SELECT app, report, run, coalesce(role, 'unknown') AS part, _sum(coverage_pct) AS share_pct
    FROM _sampled() SEMI JOIN chosen USING (app, report, run)
    GROUP BY app, report, run, part
    HAVING share_pct > 0
), roles AS (
    -- A table may list only the hottest functions. Less than half a point is left to rounding.
    SELECT app, report, run,
           list({'part': part, 'share_pct': share_pct} ORDER BY share_pct DESC, part)
               || CASE WHEN _sum(share_pct) < 99.5
                       THEN [{'part': 'not listed', 'share_pct': 100 - _sum(share_pct)}] ELSE [] END AS roles
    FROM shares
    GROUP BY app, report, run
)
SELECT app, report, run, runs, workers, wall_s, coalesce(wall_estimated, false) AS wall_estimated, roles, version
FROM chosen
JOIN (SELECT report, count(*) AS runs FROM runs GROUP BY report) USING (report)
LEFT JOIN roles USING (app, report, run)
ORDER BY family, version, app, run
