-- The same as _growth, for loops.
--
-- of_loops: the name of a table of loops from _loops or _loop_advice
-- of_runs: the name of a table of runs from _advised
CREATE OR REPLACE TEMP MACRO _loop_growth(of_loops, of_runs) AS TABLE
SELECT l.app, l.report, l.run, l.module, l.loop_id,
       _excess(l.work_s, was.work_s, r.workers, r.base.workers, r.law) AS growth_s,
       _grows(l.work_s, was.work_s, r.workers, r.base.workers) AS on_growth
FROM query_table(of_loops) l
JOIN query_table(of_runs) r USING (app, report, run)
JOIN _loops() was
    ON was.app = l.app AND was.report = l.report AND was.run = r.base.run
    AND was.module = l.module AND was.loop_id = l.loop_id
WHERE r.workers > r.base.workers AND growth_s > 0
