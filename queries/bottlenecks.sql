-- What limits each hot loop, and what might help?
--
-- The static analysis assumes that all data is in the L1 cache. Where a loop does
-- under 0.25 operations a byte, and its work is 1.5 times that in the report's
-- smallest run or more, memory is the likelier limit, and no gain is given.
-- Under weak scaling, the work of one worker is compared.
--
-- param which = 'largest': largest for each report's run with most workers (of repeats, the median), or all
-- param min_pct = 1: leave out loops below this share of both the wall time and the samples
-- column clock_s: the slowest thread's time in the loop, without nested loops
-- column wall_pct: clock_s as a share of the wall time
-- column limited_by: memory, or else what sets its cycles: front end, ports, divider or dependency
-- column flops_per_byte: floating-point operations for each byte loaded or stored
-- column gain_s: the most that vectors or less integer arithmetic could save, where that fits the evidence
-- column evidence: what limits it, and the calls, paths and strides in it
-- column remedy: what to try, in the report's words where those fit
-- versions: latest
-- needs loops WHERE coalesce(cycles, vectorization_pct, speedup_fully_vectorized, stride_1) >= 0: static analysis
-- empty: no analysed loop takes as much as min_pct of a run
-- scope: report
-- optional: app, run, cycles, flops_per_byte, limited_by, wall_pct, function, remedy
-- prose: evidence
-- chart bar: x=loop_id,function y=wall_pct by=report,run
WITH chosen AS MATERIALIZED (FROM _advised($versions, $which))
SELECT app, report, run, loop_id, function, location, clock_s, wall_pct,
       CASE WHEN memory_bound THEN 'memory' ELSE l.limited_by END AS limited_by,
       cycles, flops_per_byte, gain_s, evidence, remedy
FROM _loop_advice('chosen') l
WHERE (wall_pct >= $min_pct OR coverage_pct >= $min_pct)
      AND coalesce(cycles, vectorization_pct, speedup_fully_vectorized, stride_1) >= 0
ORDER BY wall_pct DESC NULLS LAST, clock_s DESC NULLS LAST, coverage_pct DESC, loop_id,
         family, version, run, app, module, function, location, evidence, remedy
