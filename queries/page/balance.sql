-- The load balance of each run that is shown and has several workers: its own row, its ranks and its threads.
--
-- column total: how many rows the level has
-- column place: 1 for the row with most useful time, for which the others wait
-- column is_listed: true for the slowest and the least busy
-- column is_drawn: true for all, or where there are too many, for some at even steps from the slowest to the least busy
-- column position: where it is drawn: in the order of the ranks if all are drawn, and else by place
WITH ranked AS (
    SELECT *, count(*) OVER alike AS total,
           row_number() OVER (alike ORDER BY useful_s DESC, rank, process, thread, mpi_s, openmp_s, load_balance)
               AS place,
           row_number() OVER (alike ORDER BY rank, process, thread, useful_s, mpi_s, openmp_s, load_balance) AS number,
           count(DISTINCT (rank, process)) FILTER (level = 'thread') OVER whole > 1
               OR bool_or(level = 'rank') OVER whole AS has_ranks
    FROM load_balance(versions := 'all') SEMI JOIN _shown USING (app, report, run)
    WHERE useful_s IS NOT NULL
    WINDOW whole AS (PARTITION BY report, run), alike AS (PARTITION BY report, run, level)
    QUALIFY count(*) OVER whole > 1
), marked AS (
    SELECT *, place <= 6 OR place > total - 2 AS is_listed, (total + 255) // 256 AS step,
           (place - 1) % step = 0 OR place = total AS is_drawn
    FROM ranked
)
SELECT report, run, level,
       CASE WHEN level = 'run' THEN 'The whole run'
            WHEN level = 'thread' AND has_ranks
            THEN concat_ws(' of ', worker, coalesce('rank ' || rank, 'process ' || process))
            ELSE worker END AS worker,
       useful_s, mpi_s, openmp_s, 100 * load_balance AS balance_pct, 100 * communication AS communication_pct,
       100 * parallel_efficiency AS efficiency_pct,
       total, is_listed, is_drawn, CASE WHEN step = 1 THEN number ELSE place END AS position
FROM marked
WHERE is_listed OR is_drawn
ORDER BY report, run, level, place
