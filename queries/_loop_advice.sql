-- The rows of _loop_facts, with what limits each loop and what to try, in words.
--
-- of_runs: as in _loop_facts
-- column evidence: what limits it and what is in it; NULL if nothing is known
-- column remedy: what to try, in the report's words where those fit; NULL if nothing does
CREATE OR REPLACE TEMP MACRO _loop_advice(of_runs) AS TABLE
WITH reported AS (
    -- Each loop's suggestions, and the functions that it calls. A linker's stub without a name is no function.
    SELECT app, report, run, module, loop_id, string_agg(remedy, chr(10) ORDER BY remedy) AS suggestions,
           regexp_extract_all(min(text) FILTER (title = 'CALL instructions'), ' ([\w:]+)(?:@plt)? \(\d+\)', 1)
               .list_filter(lambda callee: callee <> 'unknown')[:3].array_to_string(', ').nullif('') AS callees
    FROM advice SEMI JOIN query_table(of_runs) USING (app, report, run)
    WHERE loop_id IS NOT NULL
    GROUP BY app, report, run, module, loop_id
), worded AS (
    SELECT l.*,
           CASE WHEN calls > 0 AND length(callees) <= 45 THEN 'It calls ' || callees || '.'
                WHEN calls > 0 THEN 'It makes calls.' END AS on_calls,
           CASE WHEN flops = 0 THEN 'only moves data'
                ELSE printf('does %.3g operations a byte', flops_per_byte) END AS on_bytes,
           CASE WHEN memory_bound
                THEN printf('Memory is the likelier limit: it %s, and its work grows %.3gx from %d to %d workers.',
                            on_bytes, growth, base_workers, workers)
                WHEN cause = 'streaming' THEN 'It is vectorised already, but ' || on_bytes || ': memory may limit it.'
                WHEN contains(limited_by, 'dependency') THEN 'A dependency between iterations limits it.'
                WHEN cause = 'integers'
                THEN printf('Integer and address arithmetic makes it up to %.3gx slower.', speedup_no_scalar_int)
                WHEN cause = 'narrow' THEN printf('It uses only %.3g%% of the vector width.', vector_length_pct)
                WHEN contains(limited_by, 'divider') THEN 'Divisions or square roots limit it.'
                WHEN contains(limited_by, 'ports') THEN 'Busy execution units limit it.'
                WHEN contains(limited_by, 'front end') THEN 'Instruction decoding limits it.' END AS on_limit,
           list_filter([CASE WHEN is_outer THEN 'is an outer loop'
                             WHEN cause IN ('streaming', 'narrow') OR contains(limited_by, 'dependency') THEN NULL
                             WHEN is_vectorized THEN 'is vectorised already'
                             WHEN vectorization_pct >= 1 THEN printf('is only %.0f%% vectorised', vectorization_pct)
                             WHEN vectorization_pct >= 0 THEN 'is not vectorised'
                             WHEN kind = 'vectorize' THEN 'is not fully vectorised' END,
                        CASE WHEN paths > 1 THEN printf('has %d paths', paths) END,
                        CASE WHEN stride_indirect > 0 THEN 'has indirect accesses'
                             WHEN stride_n > 0 THEN 'has strided accesses'
                             WHEN stride_unknown > 0 THEN 'has accesses of unknown stride' END],
                       lambda trait: trait IS NOT NULL) AS traits,
           'It ' || coalesce(nullif(array_to_string(traits[:-2], ', '), '') || ' and ', '') || traits[-1] || '.'
               AS on_traits,
           CASE WHEN needs_cache AND kind IS NOT NULL
                THEN 'The gain holds only if its data is in cache.' END AS on_cache,
           list_filter(list_transform(fitting, lambda pattern: regexp_extract(suggestions, pattern, 1)),
                       lambda found: found <> '')[1] AS suggested,
           CASE WHEN cause = 'calls' AND contains(callees, 'atomic')
                THEN 'Replace its atomic updates with a reduction, or with a private copy for each thread.'
                ELSE coalesce(upper(suggested[1]) || suggested[2:] || '.', otherwise) END AS first_step
    FROM _loop_facts(of_runs) l
    LEFT JOIN _loop_remedies() USING (cause)
    LEFT JOIN reported a ON a.app = l.app AND a.report = l.report AND a.run = l.run AND a.loop_id = l.loop_id
         AND a.module IS NOT DISTINCT FROM l.module
)
SELECT * EXCLUDE (on_calls, on_bytes, on_limit, traits, on_traits, on_cache, suggested, first_step),
       -- Where all would be too long, the sentence that does not explain the remedy goes.
       CASE WHEN length(concat_ws(' ', on_calls, on_limit, on_traits, on_cache)) <= 140
            THEN nullif(concat_ws(' ', on_calls, on_limit, on_traits, on_cache), '')
            WHEN memory_bound OR cause IN ('streaming', 'dependency', 'integers', 'narrow', 'divider')
            THEN concat_ws(' ', on_calls, on_limit, on_cache)
            ELSE concat_ws(' ', on_calls, on_traits, on_cache) END AS evidence,
       -- A remedy that only clears the way must say what brings the gain.
       CASE WHEN kind = 'vectorize' AND cause NOT IN ('scalar', 'narrow') THEN first_step || ' Then vectorise it.'
            WHEN kind = 'scalar-integer' AND cause <> 'integers' THEN first_step || ' Then simplify its indexing.'
            ELSE first_step END AS remedy
FROM worded
