-- Which series do the applications that are shown have? Each is whole, if the filters leave any of its reports.
-- One in which no larger run is of the baseline's build says nothing of scaling, and is left out.
--
-- param mode = 'auto': as in scaling
-- param pool = false: as in scaling
-- column series: 1 for the application's series that ends with the lowest efficiency
-- column is_last: true for the point with most workers, of the baseline's build if any is; of several, the slowest
-- column is_blamed: true for the last of the points that the filters leave, whose losses are laid to its code
-- column is_listed: true for the baseline, those two and the least efficient
-- versions: latest per workers
WITH points AS (
    SELECT s.*, p.series AS series_key, _law($mode, p.scaling) AS law, p.family, p.version, p.run_index,
           (s.report, s.run) = (p.base.report, p.base.run) AS is_baseline,
           s.other_build IS NULL AND p.n > 1 AS is_comparable,
           row_number() OVER (PARTITION BY s.app, p.series
                              ORDER BY is_comparable DESC, s.workers DESC, s.wall_s DESC, s.report, s.run) = 1
               AS is_last,
           row_number() OVER (PARTITION BY s.app, p.series
                              ORDER BY (s.report, s.run) IN (SELECT (report, run) FROM _matched)
                                       AND is_comparable DESC,
                                       is_comparable DESC, s.workers DESC, s.wall_s DESC, s.report, s.run) = 1
               AS is_blamed
    FROM scaling(mode := $mode, pool := $pool, versions := $versions) s
    JOIN _series($pool::BOOLEAN, $versions) p USING (app, report, run)
    WHERE s.app IN (SELECT app FROM _shown)
    QUALIFY bool_or(s.report IN (SELECT report FROM _matched)) OVER (PARTITION BY s.app, p.series)
        AND bool_or(is_comparable) OVER (PARTITION BY s.app, p.series)
), judged AS (
    SELECT *, max(efficiency) FILTER (is_last) OVER (PARTITION BY app, series_key) AS last_efficiency FROM points
)
SELECT * EXCLUDE (series_key, last_efficiency),
       dense_rank() OVER (PARTITION BY app ORDER BY last_efficiency, series_key) AS series,
       row_number() OVER (PARTITION BY app, series_key
                          ORDER BY is_baseline DESC, is_last DESC, is_blamed DESC, efficiency, report, run) <= 50
           AS is_listed
FROM judged
