-- Which hot loops go through memory with a stride or an index?
--
-- Loops are ranked by their share of the wall time, weighted by irregular_pct.
--
-- column clock_s: the slowest thread's time in the loop
-- column irregular_pct: the share of its memory streams that are neither constant nor contiguous
-- column regular, strided, unknown: its streams with stride 0 or 1, with a larger one, and with an unknown one
-- column indirect: its streams through an index
-- versions: latest
-- needs loops WHERE stride_1 IS NOT NULL: the strides of loops (loops_index.html or an experiment directory)
-- empty: no analysed loop has a memory stream
-- optional: app, array_access_pct, run, regular, unknown, strided, indirect, clock_s, function
-- chart bar: x=loop_id,function y=clock_s by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, loop_id, function, location, clock_s,
       100 * (stride_n + stride_unknown + stride_indirect)
           / (stride_0 + stride_1 + stride_n + stride_unknown + stride_indirect) AS irregular_pct,
       stride_0 + stride_1 AS regular, stride_n AS strided, stride_unknown AS unknown, stride_indirect AS indirect,
       array_access_pct
FROM _loops('seen_runs')
WHERE stride_0 + stride_1 + stride_n + stride_unknown + stride_indirect > 0
ORDER BY wall_pct * irregular_pct DESC NULLS LAST, wall_pct DESC NULLS LAST, loop_id,
         family, version, run, app, function, location, clock_s DESC,
         regular, strided, unknown, indirect, array_access_pct
