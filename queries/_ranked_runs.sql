-- The runs that a query sees, and which of them stand for their configuration and for their report.
--
-- versions, per_workers: as in _seen, whose columns it has
-- column repeats: how many runs the configuration has
-- column median_wall_s: the median of their wall times; NULL if none has one
-- column is_median: true for the repeat with the middle wall time; of two, the faster
-- column size_rank: 1 for the run that stands for the report: the median one with most workers; of several, the last
CREATE OR REPLACE TEMP MACRO _ranked_runs(versions := 'all', per_workers := false) AS TABLE
WITH repeated AS (
    SELECT *, median(wall_s) OVER alike AS median_wall_s, count(*) OVER alike AS repeats,
           row_number() OVER alike = greatest((count(wall_s) OVER alike + 1) // 2, 1) AS is_median
    FROM _seen(versions, per_workers)
    WHERE seen
    WINDOW alike AS (PARTITION BY app, report, config ORDER BY wall_s NULLS LAST, run_index, run
                     ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
)
-- Little can be said of a run without a wall time, so any other comes before it.
SELECT *, row_number() OVER (PARTITION BY app, report ORDER BY is_median DESC, coalesce(wall_s > 0, false) DESC,
                             workers DESC NULLS LAST, run_index DESC, run) AS size_rank
FROM repeated
