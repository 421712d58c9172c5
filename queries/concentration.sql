-- How many functions make half, 80% and 95% of the samples?
--
-- This counts coverage, the only measure that adds up to the whole. A count is
-- NULL where the report lists too few functions to reach that share.
--
-- column for_50, for_80, for_95: the fewest functions that reach that percentage
-- column top_pct: the coverage of the first function
-- versions: latest
-- needs functions: a table of functions
-- optional: app
-- chart bar: x=report,run y=for_80
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen),
running AS (
    SELECT app, report, run, family, version, run_index, coverage_pct,
           row_number() OVER hottest AS n,
           -- Integers add up to the same in any order.
           sum(try_cast(coverage_pct * 1e12 AS BIGINT)) OVER hottest / 1e12 + 1e-9 AS reached
    FROM _functions('seen_runs')
    WHERE coverage_pct > 0
    WINDOW hottest AS (PARTITION BY app, report, run ORDER BY coverage_pct DESC ROWS UNBOUNDED PRECEDING)
)
SELECT app, report, run, count(*) AS functions,
       min(n) FILTER (reached >= 50) AS for_50, min(n) FILTER (reached >= 80) AS for_80,
       min(n) FILTER (reached >= 95) AS for_95, max(coverage_pct) AS top_pct
FROM running
GROUP BY app, report, run, family, version, run_index
ORDER BY family, version, run_index, run, app
