-- The loops of _loops, with what the evidence says of each. _loop_advice puts it into words.
--
-- of_runs: the name of a table of runs from _advised
-- column flops_per_byte: floating-point operations for each byte loaded or stored
-- column base_workers, base_work_s: those of the same report's smallest run; the work is NULL unless it has fewer
-- column growth_s: what the work grows by for each worker, as in _growth
-- column growth: its work over that in the smallest run; for each worker, where the problem may have grown too
-- column memory_bound: it does few operations a byte, and its work grows by half or more
-- column needs_cache: it does few operations a byte on several workers, and there is no smaller run to compare
-- column kind: the static speed-up that fits the evidence, and the larger if both do: vectorize, scalar-integer or NULL
-- column gain_s: what that speed-up takes from clock_s
-- column cause: the first thing to deal with, as a key of _loop_remedies; NULL if nothing is known
CREATE OR REPLACE TEMP MACRO _loop_facts(of_runs) AS TABLE
WITH compared AS (
    SELECT l.app, l.report, l.run, family, version, wall_s, workers, law, l.module, l.function, short_name, l.loop_id,
           level, file, location, clock_s, wall_pct, work_s, l.coverage_pct, active_threads, min_thread_s,
           avg_thread_s, max_thread_s, cycles, limited_by, flops, bytes_loaded, bytes_stored, calls, paths,
           vectorization_pct, vector_length_pct, speedup_fully_vectorized, speedup_no_scalar_int, stride_1,
           stride_n, stride_unknown, stride_indirect, base.workers AS base_workers,
           CASE WHEN workers > base.workers THEN _work(was.sum_s, was.pct, base.thread_sum_s) END AS base_work_s
    FROM _loops(of_runs) l
    LEFT JOIN (SELECT report, run, module, function, loop_id, max(thread_sum_s) AS sum_s, max(coverage_pct) AS pct
               FROM loops GROUP BY ALL) was
        ON was.report = l.report AND was.run = base.run AND was.loop_id = l.loop_id
        AND was.module IS NOT DISTINCT FROM l.module AND was.function IS NOT DISTINCT FROM l.function
), measured AS (
    -- Less than a tenth of a second is too few samples to tell a limit by.
    SELECT *, CASE WHEN base_work_s >= 0.1
                   THEN work_s / base_work_s / if(law = 'weak', workers / base_workers, 1) END AS growth,
           _excess(work_s, base_work_s, workers, base_workers, law) AS growth_s,
           flops / nullif(bytes_loaded + bytes_stored, 0) AS flops_per_byte,
           coalesce(flops_per_byte < 0.25, false) AS streams,
           streams AND coalesce(workers > 1, false) AND active_threads IS DISTINCT FROM 1 AS shares_memory,
           shares_memory AND coalesce(growth >= 1.5, false) AS memory_bound,
           shares_memory AND growth IS NULL AS needs_cache,
           coalesce(contains(limited_by, 'dependency'), false) AS is_chained,
           coalesce(level IN ('Outermost', 'InBetween'), false) AS is_outer,
           coalesce(vectorization_pct >= 70, false) AS is_vectorized,
           is_vectorized AND coalesce(vector_length_pct <= 50, false) AS is_narrow
    FROM compared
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
