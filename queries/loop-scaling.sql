-- Which loops lose the time as workers grow?
--
-- The series are those of scaling. A loop is known by its id and function, which
-- hold within one build; to compare two builds, use `perfql diff`.
--
-- param mode = 'auto': strong, weak or auto, as in scaling
-- param pool = false: make one series of all reports of an app
-- param min_pct = 0.1: leave out loops with a smaller share of the run's wall time
-- column clock_s, base_s: the slowest thread's time in this run and in the baseline, without nested loops
-- column lost_s: clock_s beyond what perfect scaling would leave
-- column efficiency: from the slowest threads and the workers
-- column reported_efficiency: MAQAO's, from coverage and observed threads
-- column work_s, base_work_s: the time of all threads together; estimated where a report has no thread_sum_s
-- column verdict: baseline, scales, serial, more work, imbalance, or new if the baseline lacks it
-- column baseline, other_build: as in scaling, without the warnings
-- versions: latest per workers
-- needs _series(true) SEMI JOIN loops USING (app, report, run): tables of loops for different numbers of workers
-- optional: baseline, other_build, app, run, base_work_s, work_s, reported_efficiency
-- optional: base_s, efficiency, function, clock_s, report
-- chart line: x=workers y=efficiency each=app by=loop_id,function,baseline,other_build
-- chart line: label=report,run,location rank=lost_s
WITH series AS MATERIALIZED (
    FROM _series($pool::BOOLEAN, $versions)
), pairs AS (
    SELECT app, report, run, s.family, s.version, s.workers, n, series,
           base.report AS base_report, base.run AS base_run, _ideal(n, _law($mode, s.scaling)) AS shrink,
           module, loop_id, function, location, clock_s, work_s, active_threads, reported_efficiency
    FROM _loops() JOIN series s USING (app, report, run)
    WHERE wall_pct >= $min_pct
), measures AS (
    SELECT p.*, coalesce(was.clock_s, 0) AS base_s,
           CASE WHEN was.run IS NULL THEN 0 ELSE was.work_s END AS base_work_s
    FROM pairs p LEFT JOIN _loops() was
        ON p.base_report = was.report AND p.base_run = was.run AND p.loop_id = was.loop_id
        AND p.module IS NOT DISTINCT FROM was.module AND p.function IS NOT DISTINCT FROM was.function
)
SELECT app, report, run, workers, loop_id, function, location, clock_s, base_s, clock_s - base_s / shrink AS lost_s,
       base_s / shrink / nullif(clock_s, 0) AS efficiency, reported_efficiency, work_s, base_work_s,
       _verdict(n, clock_s, base_s / shrink, work_s, base_work_s * n / shrink, active_threads) AS verdict,
       base_report || ':' || base_run AS baseline, other_build
FROM measures LEFT JOIN _other_builds('series') USING (app, report, run)
ORDER BY app, series, workers DESC, family, version, run, lost_s DESC, clock_s DESC, loop_id,
         module, function, location, base_s, reported_efficiency, work_s, base_work_s, verdict
