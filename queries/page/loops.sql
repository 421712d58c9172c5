-- The hot loops of each run that is shown, as in bottlenecks, and also those without static analysis.
--
-- column total, hot: how many loops the run has, and how many of them are hot
WITH shown_runs AS MATERIALIZED (
    FROM _advised('all', 'all') SEMI JOIN _shown USING (app, report, run)
), ranked AS (
    SELECT *, coalesce(wall_pct >= 1 OR coverage_pct >= 1, false) AS is_hot,
           coalesce(coalesce(cycles, vectorization_pct, speedup_fully_vectorized, stride_1) >= 0, false) AS is_analysed,
           count(*) OVER whole AS total, count(*) FILTER (is_hot) OVER whole AS hot,
           row_number() OVER (whole ORDER BY is_hot DESC, clock_s DESC NULLS LAST, coverage_pct DESC, loop_id,
                              module, function, location, evidence, remedy) AS place
    FROM _loop_advice('shown_runs')
    WINDOW whole AS (PARTITION BY report, run)
    QUALIFY is_hot AND place <= 15
)
SELECT l.report, l.run, l.function,
       concat_ws(' ', 'Loop', loop_id, coalesce('of c' || n.title[2:], 'of ' || l.short_name)) AS title,
       n.title IS NOT NULL AS is_nearest, clock_s, wall_pct, coverage_pct, coalesce(location, l.module) AS location,
       CASE WHEN memory_bound THEN 'memory' ELSE limited_by END AS limited_by, gain_s, is_analysed,
       nullif(concat_ws(' ', evidence, CASE WHEN NOT is_analysed AND bool_or(is_analysed) OVER whole
                                            THEN 'The report has no static analysis of it.' END), '') AS evidence,
       remedy, total, hot
FROM ranked l
LEFT JOIN (FROM _nearest('shown_runs') WHERE starts_with(title, 'Code')) n
    ON (n.report, n.run, n.module, n.function) = (l.report, l.run, l.module, l.function) AND l.file IS NULL
WINDOW whole AS (PARTITION BY l.report, l.run)
ORDER BY l.report, l.run, place
