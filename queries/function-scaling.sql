-- Which functions lose the time as workers grow?
--
-- The series are those of scaling. Waiting in MPI and OpenMP counts by its mean
-- over workers, and all else by its slowest thread.
--
-- param mode = 'strong': strong or weak, as in scaling
-- param pool = false: make one series of all reports of an app
-- param min_pct = 0.5: leave out functions with a smaller share of the run's wall time
-- column clock_s, base_s: the function's time in this run and in the baseline
-- column lost_s: clock_s beyond what perfect scaling would leave
-- column work_s, base_work_s: the time of all threads together; estimated where a report has no thread_sum_s
-- column verdict: baseline, scales, serial, more work, imbalance, waiting, or new if the baseline lacks it
-- versions: latest per workers
-- needs _series(true) SEMI JOIN functions USING (app, report, run): tables of functions for different numbers of workers
-- optional: app, run, module, base_s, efficiency, base_work_s, report
-- chart line: x=workers y=clock_s by=report,function
WITH series AS (FROM _series($pool::BOOLEAN, $versions)),
now AS (
    SELECT app, report, run, module, function, _role(module, function, min(category)) IN ('mpi', 'sync') AS waits,
           _sum(clock_s) AS slowest_s, _sum(mean_s) AS mean_s, _sum(work_s) AS work_s, max(active_threads) AS threads
    FROM _functions() SEMI JOIN series USING (app, report, run)
    WHERE wall_pct >= $min_pct
    GROUP BY app, report, run, module, function
), pairs AS (
    SELECT now.*, family, version, workers, n, series, base.report AS base_report, base.run AS base_run, _ideal(n, $mode) AS shrink
    FROM now JOIN series USING (app, report, run)
), was AS (
    SELECT report AS base_report, run AS base_run, module, function, _sum(clock_s) AS slowest_s, _sum(mean_s) AS mean_s, _sum(work_s) AS work_s
    FROM _functions() f
    SEMI JOIN pairs p ON f.report = p.base_report AND f.run = p.base_run AND f.function = p.function
    GROUP BY ALL
), measures AS (
    SELECT p.*, CASE WHEN waits THEN p.mean_s ELSE p.slowest_s END AS clock_s,
           coalesce(CASE WHEN waits THEN was.mean_s ELSE was.slowest_s END, 0) AS base_s,
           CASE WHEN was.function IS NULL THEN 0 ELSE was.work_s END AS base_work_s
    FROM pairs p LEFT JOIN was ON p.base_report = was.base_report AND p.base_run = was.base_run
        AND p.function = was.function AND p.module IS NOT DISTINCT FROM was.module
)
SELECT app, report, run, workers, function, module, clock_s, base_s, clock_s - base_s / shrink AS lost_s,
       base_s / shrink / nullif(clock_s, 0) AS efficiency, work_s, base_work_s,
       CASE WHEN waits AND n > 1 THEN 'waiting' ELSE _verdict(n, clock_s, base_s / shrink, work_s, base_work_s * n / shrink, threads) END AS verdict
FROM measures
ORDER BY app, series, workers DESC, family, version, run, lost_s DESC, clock_s DESC, function, module
