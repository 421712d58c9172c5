-- a function (failing those, a loop) whose total work is greater than in the report's smallest run;
-- the excess per worker.
WITH wanted AS (
    SELECT app, report, run AS large_run, workers, base, code_key, min(label) AS target,
           unnest([run, base.run]) AS measured_run
    FROM hot_functions
    WHERE role IN ('program', 'math-library') AND workers > base.workers
    GROUP BY app, report, run, workers, base, code_key
), grown AS (
    SELECT w.app, w.report, large_run AS run, w.workers, base, target,
           _sum(CASE WHEN f.run = large_run THEN work_s END) AS work_s,
           _sum(CASE WHEN f.run <> large_run THEN work_s END) AS base_work_s
    FROM wanted w JOIN _functions() f
        ON f.app = w.app AND f.report = w.report AND f.run = measured_run AND f.code_key = w.code_key
    GROUP BY w.app, w.report, large_run, w.workers, base, target, w.code_key
    UNION ALL
    SELECT l.app, l.report, l.run, l.workers, l.base, l.target, l.work_s, was.work_s
    FROM (FROM hot_loops ANTI JOIN hot_functions USING (app, report, run)) l JOIN _loops() was
        ON was.app = l.app AND was.report = l.report AND was.run = l.base.run
        AND was.module = l.module AND was.loop_id = l.loop_id
    WHERE l.workers > l.base.workers
)
SELECT app, report, run, target, (work_s - base_work_s) / workers AS gain_s,
       printf('Its work grows from %.3g to %.3g thread-seconds between %d and %d workers: ',
              base_work_s, work_s, base.workers, workers)
           || 'look for saturated memory or shared cache lines.' AS advice
FROM grown
