-- Which functions lose the time as workers grow?
--
-- The series are those of scaling. A function counts with its clones and outlined
-- parts, and is known in another build by its code_key. Waiting in MPI or a threading
-- runtime counts by its mean over workers, and all else by its slowest thread.
--
-- param mode = 'auto': strong, weak or auto, as in scaling
-- param pool = false: make one series of all reports of an app
-- param min_pct = 0.5: leave out functions with a smaller share of the run's wall time
-- column function: the name in its code_key, without what marks a clone or an outlined part
-- column clock_s, base_s: the function's time in this run and in the baseline
-- column lost_s: clock_s beyond what perfect scaling would leave
-- column work_s, base_work_s: the time of all threads together; estimated where a report has no thread_sum_s
-- column verdict: baseline, scales, serial, more work, imbalance, waiting, or new if the baseline lacks it
-- column baseline, other_build: as in scaling, without the warnings
-- versions: latest per workers
-- needs _series(true) SEMI JOIN functions USING (app, report, run): functions for different numbers of workers
-- optional: baseline, other_build, app, run, module, base_s, efficiency, base_work_s, report
-- chart line: x=workers y=clock_s each=app by=function,module,baseline,other_build label=report,run
WITH series AS MATERIALIZED (FROM _series($pool::BOOLEAN, $versions)),
wanted AS (
    -- Only code of some size is added up exactly, in its own run and in the baseline.
    SELECT app, unnest([report, base.report]) AS report, unnest([run, base.run]) AS run, code_key
    FROM _functions() JOIN series USING (app, report, run)
    QUALIFY sum(wall_pct) OVER (PARTITION BY app, report, run, code_key) >= $min_pct / 2
), code AS MATERIALIZED (
    FROM _code('wanted')
), measures AS (
    SELECT s.*, now.function, now.module, now.work_s, now.active_threads,
           _ideal(n, _law($mode, s.scaling)) AS shrink,
           now.role IN ('mpi', 'sync') AS waits,
           CASE WHEN waits THEN now.mean_s ELSE now.clock_s END AS taken_s,
           coalesce(CASE WHEN waits THEN was.mean_s ELSE was.clock_s END, 0) AS base_s,
           CASE WHEN was.run IS NULL THEN 0 ELSE was.work_s END AS base_work_s
    FROM series s
    JOIN code now USING (app, report, run)
    LEFT JOIN code was ON was.report = s.base.report AND was.run = s.base.run AND was.code_key = now.code_key
    WHERE now.wall_pct >= $min_pct
)
SELECT app, report, run, workers, function, module, taken_s AS clock_s, base_s, clock_s - base_s / shrink AS lost_s,
       base_s / shrink / nullif(clock_s, 0) AS efficiency, work_s, base_work_s,
       CASE WHEN waits AND n > 1 THEN 'waiting'
            ELSE _verdict(n, clock_s, base_s / shrink, work_s, base_work_s * n / shrink, active_threads) END AS verdict,
       base.report || ':' || base.run AS baseline, other_build
FROM measures LEFT JOIN _other_builds('series') USING (app, report, run)
ORDER BY app, series, workers DESC, family, version, run, lost_s DESC, clock_s DESC, function, module
