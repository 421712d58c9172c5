-- Every row of runs, and whether a query sees it.
--
-- versions: all, latest, or one such as n@1, which then takes the place of its family's latest
-- per_workers: whether a family has a latest version for each number of workers
-- column family, version: those of the report
-- column named: true if versions names this very report
-- column seen: true if the query sees the run
CREATE OR REPLACE TEMP MACRO _seen(versions, per_workers) AS TABLE
SELECT *, CASE
    WHEN versions::VARCHAR = 'all' THEN true
    WHEN regexp_matches(versions::VARCHAR, '^latest$|@[0-9]+$')
        THEN rank() OVER (PARTITION BY family, CASE WHEN per_workers THEN workers END
                          ORDER BY named DESC, version DESC) = 1
    ELSE error(concat('versions is latest or all, not ', versions)) END AS seen
FROM (SELECT runs.*, family, version, family || '@' || version = versions::VARCHAR AS named
      FROM runs JOIN reports USING (report))
