-- The call paths as people read them: the program's frames, and then one step for all that is in a library.
-- That step has the routine's name if _call_name trusts it, and else the library's.
--
-- There may be tens of millions of frames, so they stay numbers in lists, and are looked up and never joined.
--
-- of_frames: the name of a table with all call_frames of some runs, and the numbers by which the result is to
--     know them: run_id for the run, and step, which is not 0, for the frame
-- column own: the steps of the program's frames, the outermost first
-- column ends_in_library: whether there is a last step after those
-- column library_function, library_name: the full and the short name of that step
CREATE OR REPLACE TEMP MACRO _stacks(of_frames) AS TABLE
WITH starts AS MATERIALIZED (
    -- The frames of all runs have their places in one list, and a run's origin is the place of its frame 0.
    SELECT app, report, run, run_id, max(frame) + 1 AS size,
           (sum(size) OVER (ORDER BY report, run) - size + 1)::BIGINT AS origin
    FROM query_table(of_frames) GROUP BY app, report, run, run_id
), placed AS MATERIALIZED (
    SELECT origin + frame AS place, step, module, function, short_name, coalesce(role, 'program') AS role
    FROM query_table(of_frames) JOIN starts USING (app, report, run)
), lookup AS (
    SELECT list(if(role = 'program', step, 0)::INTEGER ORDER BY place) AS step_at
    FROM (SELECT unnest(range(origin, origin + size)) AS place FROM starts) LEFT JOIN placed USING (place)
), library_frames AS MATERIALIZED (
    -- Atomics are known by their names, and so have true ones.
    SELECT place, module, function, short_name, is_called,
           role = 'atomics' OR _call_name(short_name, is_called) IS NOT NULL AS is_true
    FROM placed, (VALUES (true), (false)) ways(is_called) WHERE role <> 'program'
), looked_up AS (
    -- The subquery keeps the lookup out of the join, which would copy it for every row.
    SELECT * EXCLUDE (step_at), list_transform(frames, lambda frame: step_at[origin + frame]) AS steps
    FROM (SELECT run_id, origin, frames, coverage_pct
          FROM call_paths JOIN starts USING (app, report, run) WHERE coverage_pct > 0), lookup
), ends AS (
    -- The entry is the frame that the program's last one calls.
    SELECT *, CASE WHEN steps[-1] = 0 THEN origin + frames[-1] END AS leaf_place,
           CASE WHEN steps[-1] = 0
                THEN origin + frames[1 - list_position(list_reverse(steps::BOOLEAN[]), true)] END AS entry_place
    FROM looked_up
)
SELECT run_id, coverage_pct, list_filter(steps, lambda step: step <> 0) AS own,
       leaf_place IS NOT NULL AS ends_in_library,
       if(named.is_true, named.function, coalesce(named.module, leaf.module)) AS library_function,
       if(named.is_true, named.short_name, coalesce(named.module, leaf.module)) AS library_name
FROM ends
LEFT JOIN library_frames named
    ON named.place = coalesce(entry_place, leaf_place) AND named.is_called = (entry_place IS NOT NULL)
LEFT JOIN (FROM library_frames WHERE is_called) leaf ON leaf.place = leaf_place
