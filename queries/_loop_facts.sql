-- The rows of _loops, with what the evidence says of each. _loop_advice puts it into words.
--
-- of_runs: as in _loops
-- column flops_per_byte: floating-point operations for each byte loaded or stored
-- column base_workers: the workers of the same report's smallest run, if it has fewer and measured the loop well
-- column growth: its work over that in the smallest run; for each worker, where the problem may have grown too
-- column memory_bound: it does few operations a byte, and its work grows by half or more
-- column needs_cache: it does few operations a byte on several workers, and there is no smaller run to compare
-- column kind: the static speed-up that fits the evidence, and the larger if both do: vectorize, scalar-integer or NULL
-- column gain_s: what that speed-up takes from clock_s
-- column cause: the first thing to deal with, as a key of _loop_remedies; NULL if nothing is known
CREATE OR REPLACE TEMP MACRO _loop_facts(of_runs := 'runs') AS TABLE
WITH smaller AS (
    -- Unless the report states its scaling, another command or input may be a larger problem.
    SELECT r.app, r.report, r.run, b.run AS base_run, b.workers AS base_workers, b.thread_sum_s AS base_sum_s,
           coalesce(r.scaling = 'weak', r.setup_key IS DISTINCT FROM b.setup_key) AS is_weak
    FROM runs r SEMI JOIN query_table(of_runs) USING (app, report, run)
    JOIN runs b ON b.app = r.app AND b.report = r.report AND b.workers < r.workers
    QUALIFY row_number() OVER (PARTITION BY r.app, r.report, r.run ORDER BY b.workers, b.wall_s, b.run) = 1
), baselines AS (
    -- Less than a tenth of a second is too few samples to compare with.
    SELECT s.app, s.report, s.run, module, function, loop_id, base_workers, is_weak,
           max(coalesce(l.thread_sum_s, l.coverage_pct / 100 * base_sum_s)) AS base_work_s
    FROM smaller s JOIN loops l ON l.app = s.app AND l.report = s.report AND l.run = s.base_run
    GROUP BY ALL HAVING base_work_s >= 0.1
), measured AS (
    SELECT l.*, base_workers,
           work_s / base_work_s / CASE WHEN is_weak THEN workers / base_workers ELSE 1 END AS growth,
           flops / nullif(bytes_loaded + bytes_stored, 0) AS flops_per_byte,
           coalesce(flops_per_byte < 0.25, false) AS streams,
           streams AND coalesce(workers > 1, false) AND active_threads IS DISTINCT FROM 1 AS shares_memory,
           shares_memory AND coalesce(growth >= 1.5, false) AS memory_bound,
           shares_memory AND growth IS NULL AS needs_cache,
           coalesce(contains(limited_by, 'dependency'), false) AS is_chained,
           coalesce(level IN ('Outermost', 'InBetween'), false) AS is_outer,
           coalesce(vectorization_pct >= 70, false) AS is_vectorized,
           is_vectorized AND coalesce(vector_length_pct <= 50, false) AS is_narrow
    FROM _loops(of_runs) l
    LEFT JOIN baselines b ON b.app = l.app AND b.report = l.report AND b.run = l.run AND b.loop_id = l.loop_id
         AND b.module IS NOT DISTINCT FROM l.module AND b.function IS NOT DISTINCT FROM l.function
), judged AS (
    -- Compilers vectorise innermost loops. One that is vectorised already can gain only from wider vectors.
    SELECT *, CASE WHEN is_outer OR is_vectorized AND NOT is_narrow THEN 1
                   ELSE coalesce(speedup_fully_vectorized, 1) END AS by_vectors,
           coalesce(speedup_no_scalar_int, 1) AS by_integers,
           CASE WHEN memory_bound OR is_chained OR greatest(by_vectors, by_integers) < 1.05 THEN NULL
                -- A little integer arithmetic hides behind the loads of a vectorised loop that streams.
                WHEN is_vectorized AND needs_cache AND by_vectors < 1.05 AND by_integers < 1.5 THEN NULL
                WHEN by_vectors >= by_integers THEN 'vectorize'
                ELSE 'scalar-integer' END AS kind
    FROM measured
)
SELECT * EXCLUDE (by_vectors, by_integers, streams, shares_memory, is_chained, is_narrow),
       CASE WHEN kind IS NOT NULL THEN clock_s * (1 - 1 / greatest(by_vectors, by_integers)) END AS gain_s,
       CASE WHEN calls > 0 THEN 'calls'
            WHEN memory_bound THEN 'memory'
            WHEN is_chained THEN 'dependency'
            WHEN kind = 'scalar-integer' THEN 'integers'
            WHEN kind = 'vectorize' AND is_narrow THEN 'narrow'
            WHEN contains(limited_by, 'divider') THEN 'divider'
            WHEN stride_indirect > 0 THEN 'indirect'
            WHEN is_vectorized AND streams THEN 'streaming'
            WHEN paths > 1 THEN 'paths'
            WHEN stride_n > 0 THEN 'strides'
            WHEN kind = 'vectorize' THEN 'scalar'
            WHEN is_outer THEN 'outer' END AS cause
FROM judged
