-- Which loops would gain most from vectorisation?
--
-- MAQAO's static analysis assumes that all data is in the L1 cache, so a loop
-- that waits for memory gains less.
--
-- column clock_s: the slowest thread's time in the loop
-- column loop_speedup: the loop's own speed-up if it were fully vectorised
-- column gain_s: the time that this would save
-- column speedup: of the whole application
-- versions: latest
-- needs loops WHERE speedup_fully_vectorized IS NOT NULL: static analysis (loops_index.html or an experiment directory)
-- optional: app, vector_length_pct, run, clock_s, vectorization_pct, loop_speedup, speedup
-- chart bar: x=loop_id,function y=gain_s by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, loop_id, function, location, clock_s, vectorization_pct, vector_length_pct,
       speedup_fully_vectorized AS loop_speedup, clock_s * (1 - 1 / greatest(loop_speedup, 1)) AS gain_s,
       _speedup(gain_s, wall_s) AS speedup
FROM _loops('seen_runs')
WHERE speedup_fully_vectorized IS NOT NULL
ORDER BY speedup DESC NULLS LAST, gain_s DESC NULLS LAST, clock_s DESC, loop_id,
         family, version, run, app, function, location, loop_speedup, vectorization_pct, vector_length_pct
