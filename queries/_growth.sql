-- How the work of code grows from its report's smallest run, where it grows by more than the problem does.
--
-- of_functions: the name of a table from _hot_functions
-- column base_work_s, work_s: the time of all threads in the smallest run and in this one
-- column growth_s: the excess for each worker
-- column on_growth: the same in a sentence
CREATE OR REPLACE TEMP MACRO _growth(of_functions) AS TABLE
WITH wanted AS (
    SELECT DISTINCT app, report, run AS large_run, workers, run_sum_s, base, law, code_key,
           unnest([run, base.run]) AS measured_run
    FROM query_table(of_functions)
    WHERE workers > base.workers
), measured AS (
    SELECT w.app, w.report, large_run AS run, w.code_key, workers, base, law,
           _sum(CASE WHEN f.run = large_run THEN _work(thread_sum_s, coverage_pct, run_sum_s) END) AS work_s,
           _sum(CASE WHEN f.run <> large_run THEN _work(thread_sum_s, coverage_pct, base.thread_sum_s) END)
               AS base_work_s
    FROM wanted w JOIN _sampled() f
        ON f.app = w.app AND f.report = w.report AND f.run = measured_run AND f.code_key = w.code_key
    GROUP BY w.app, w.report, large_run, w.code_key, workers, base, law
)
SELECT app, report, run, code_key, base_work_s, work_s,
       _excess(work_s, base_work_s, workers, base.workers, law) AS growth_s,
       _grows(work_s, base_work_s, workers, base.workers) AS on_growth
FROM measured
WHERE growth_s > 0
