-- The rows of the query budget, for the runs that are diagnosed.
--
-- param which = 'largest': as in _advised
-- versions: latest
WITH chosen AS MATERIALIZED (FROM _advised($versions, $which))
SELECT report, run, b.part::VARCHAR AS part, time_s, wall_pct AS share_pct
FROM _budget('chosen') b
ORDER BY report, run, b.part
