-- The functions of the program that could matter, with what sharing their work could gain.
--
-- of_runs: the name of a table of runs from _advised
-- least_pct: leave out functions below this share of the wall time, and a fifth of it of the samples
-- column label: its name for people, by _label
-- column ranks, base, law: those of the run
-- column is_serial: true if few of the workers run it
-- column serial_s: for serial code, its time less what sharing it would leave
-- column imbalance_s: for other code whose mean is under nine tenths of its slowest thread's time, the difference;
-- one of under five samples, or else 0.05 s, is chance
CREATE OR REPLACE TEMP MACRO _hot_functions(of_runs, least_pct) AS TABLE
SELECT app, report, run, module, function, short_name, code_key, location, active_threads, coverage_pct, clock_s,
       mean_s, workers, run_sum_s, ranks, base, law, _label(function, short_name) AS label,
       workers > 1 AND (active_threads = 1 OR active_threads <= ranks AND workers > ranks
                        OR 8 * active_threads <= workers) AS is_serial,
       CASE WHEN is_serial THEN max_thread_s - mean_s END AS serial_s,
       CASE WHEN is_serial IS NOT TRUE AND workers > 1
                 AND mean_s < least(0.9 * max_thread_s, max_thread_s - 5 * coalesce(sample_period_s, 0.01))
            THEN max_thread_s - mean_s END AS imbalance_s
FROM _functions(of_runs)
WHERE role = 'program' AND (wall_pct >= least_pct OR coverage_pct >= least_pct / 5)
