-- The time of all threads in some code. It is estimated from the coverage where the report lacks it.
--
-- own_sum_s, own_pct: the code's thread_sum_s and coverage_pct
-- run_sum_s: the run's thread_sum_s
CREATE OR REPLACE TEMP MACRO _work(own_sum_s, own_pct, run_sum_s) AS coalesce(own_sum_s, own_pct / 100 * run_sum_s)
