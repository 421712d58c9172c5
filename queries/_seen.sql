-- Every run with its report's family and version, and whether a query sees it.
-- versions is all, latest, or one such as n@1, which then takes the place of its family's latest.
-- With per_workers, a family has a latest version for each number of workers.
CREATE OR REPLACE TEMP MACRO _seen(versions, per_workers) AS TABLE
SELECT *, CASE
    WHEN versions::VARCHAR = 'all' THEN true
    WHEN regexp_matches(versions::VARCHAR, '^latest$|@[0-9]+$')
        THEN rank() OVER (PARTITION BY family, CASE WHEN per_workers THEN workers END ORDER BY named DESC, version DESC) = 1
    ELSE error(concat('versions is latest or all, not ', versions)) END AS seen
FROM (SELECT *, family || '@' || version = versions::VARCHAR AS named FROM runs JOIN _versions() USING (report))
