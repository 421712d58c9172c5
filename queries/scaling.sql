-- How well does the application scale, and where does the rest go?
--
-- A report with several worker counts is one series; an app's other reports form
-- one together. The baseline is the fastest run with the fewest workers, and
-- repeats count by their median. The five parts of lost_s add up to it. They are
-- means over workers, and need a categorisation. Threads that spin while serial
-- code runs count under openmp_s; function-scaling tells the two apart.
--
-- param mode = 'auto': strong (a fixed problem), weak (it grows with the workers), or auto: as stated, else strong
-- param pool = false: make one series of all reports of an app
-- column speedup: against the baseline; in weak scaling, the scaled speed-up
-- column efficiency: speedup over ideal
-- column serial_fraction: Karp and Flatt's, or if weak Gustafson's, of a run on one worker; any loss counts
-- column ideal: workers over those of the baseline
-- column lost_s: wall time beyond the ideal
-- column serial_s: the part lost to idle workers: serial code, and imbalance where threads sleep
-- column mpi_s, openmp_s: the parts lost in those runtimes
-- column more_work_s: the part lost because the same work costs more, as when memory is saturated
-- column unsampled_s: the part lost while not even the busiest worker was sampled; if NULL, serial_s includes it
-- column baseline: its report and run, with a warning if its setup_key differs: the command, dataset or processor
-- column other_build: NULL for the baseline's build, or if unknown; for another compiler, flags or code, its first run
-- versions: latest per workers
-- needs _series(true): runs with different numbers of workers, in one report or in several of one app
-- optional: baseline, other_build, ideal, app, run, serial_fraction, speedup
-- optional: openmp_s, mpi_s, unsampled_s, serial_s, more_work_s
-- chart line: x=workers y=speedup each=app by=baseline,other_build ideal=ideal label=report,run
-- chart line: total=lost_s parts=serial_s,mpi_s,openmp_s,more_work_s,unsampled_s
WITH series AS MATERIALIZED (
    FROM _series($pool::BOOLEAN, $versions)
), shares AS (
    SELECT app, report, run, coalesce(_sum(CASE WHEN role = 'mpi' THEN coverage_pct END), 0) / 100 AS mpi,
           coalesce(_sum(CASE WHEN role = 'sync' THEN coverage_pct END), 0) / 100 AS openmp
    FROM categories GROUP BY app, report, run
), active AS (
    FROM _active()
), points AS (
    SELECT s.*, s.thread_sum_s / s.workers AS busy, base.thread_sum_s / base.workers / shrink AS ideal_busy,
           now.mpi, now.openmp, was.mpi AS base_mpi, was.openmp AS base_openmp,
           active.unsampled_s - base_active.unsampled_s / shrink AS unsampled_s
    FROM (SELECT *, _law($mode, scaling) AS law, _ideal(n, law) AS shrink FROM series) s
    LEFT JOIN shares now USING (app, report, run)
    LEFT JOIN active USING (app, report, run)
    LEFT JOIN shares was ON was.report = s.base.report AND was.run = s.base.run
    LEFT JOIN active base_active ON base_active.report = s.base.report AND base_active.run = s.base.run
), measures AS (
    SELECT *, base.wall_s / shrink / wall_s AS efficiency, efficiency * n AS speedup,
           wall_s - base.wall_s / shrink AS lost_s,
           busy * mpi - ideal_busy * base_mpi AS mpi_s, busy * openmp - ideal_busy * base_openmp AS openmp_s,
           busy - ideal_busy - mpi_s - openmp_s AS more_work_s,
           -- Each law is solved for the fraction that gives this point's time over the baseline's.
           CASE law WHEN 'weak' THEN efficiency ELSE wall_s / base.wall_s END AS ratio,
           CASE law WHEN 'weak' THEN 1 - ratio ELSE ratio / base.workers - 1 / workers END AS dividend,
           (1 - 1 / workers) - ratio * (1 - 1 / base.workers) AS divisor
    FROM points
)
SELECT app, report, run, workers, wall_s, wall_estimated, speedup, efficiency,
       CASE WHEN n > 1 AND divisor > 0 THEN dividend / divisor END AS serial_fraction,
       n AS ideal, lost_s, lost_s - mpi_s - openmp_s - more_work_s - coalesce(unsampled_s, 0) AS serial_s,
       mpi_s, openmp_s, more_work_s,
       base.report || ':' || base.run || CASE
           WHEN setup_key IS NOT DISTINCT FROM base.setup_key THEN ''
           WHEN cpu IS DISTINCT FROM base.cpu THEN ' (other processor?)'
           WHEN law = 'strong' THEN ' (other input?)'
           ELSE '' END
           || CASE WHEN law <> lower($mode) AND law = 'weak' THEN ' (weak scaling)' ELSE '' END AS baseline,
       unsampled_s, other_build
FROM measures LEFT JOIN _other_builds('series') USING (app, report, run)
ORDER BY app, series, workers, family, version, run_index, run
