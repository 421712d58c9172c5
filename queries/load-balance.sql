-- How evenly is the useful work shared between ranks and threads?
--
-- Useful time is sampled time outside MPI and the threading runtimes. The three
-- efficiencies are POP's, estimated from samples. A run's row compares all its
-- workers, and a rank's row its threads. Helper threads, the least busy beyond
-- the number of workers, are left out; a worker without samples counts as zero.
-- With load_balance near 1 the work is even, and time in MPI has another cause.
--
-- column worker: all for the whole run, or the rank, process or thread
-- column level: run, rank (where there are several processes) or thread (where a process has several workers)
-- column useful_s, mpi_s, openmp_s: a thread's times, or means over workers; openmp_s is in any threading runtime
-- column load_balance: mean over greatest useful time
-- column communication: greatest useful time over the wall time
-- column parallel_efficiency: the product of the two
-- column estimated: always true: all of this comes from sampling
-- versions: latest
-- needs thread_categories: figures per thread, which lone tables and some profilers lack
-- subject: worker
-- optional: level, process, thread, rank, app, openmp_s, parallel_efficiency, mpi_s, run
-- chart bar: x=worker y=useful_s by=report,run
WITH sampled AS (
    SELECT app, report, run, host, process, rank, thread, _sum(time_s) AS active_s,
           -- A role without rows took no time, unless the profile has no seconds at all.
           CASE WHEN count(time_s) > 0 THEN 0 END AS absent_s,
           coalesce(_sum(CASE WHEN role NOT IN ('mpi', 'sync') THEN time_s END), absent_s) AS useful_s,
           coalesce(_sum(CASE WHEN role = 'mpi' THEN time_s END), absent_s) AS mpi_s,
           coalesce(_sum(CASE WHEN role = 'sync' THEN time_s END), absent_s) AS openmp_s
    FROM thread_categories GROUP BY app, report, run, host, process, rank, thread
), working AS (
    SELECT sampled.*, family, version, run_index, wall_s,
           -- Where the report does not count its workers or processes, those that were sampled stand for them.
           coalesce(nullif(workers, 0), count(*) OVER whole) AS all_workers,
           coalesce(nullif(processes, 0), count(DISTINCT (sampled.host, process)) OVER whole) AS all_processes,
           -- Where teams differ in size and each sampled thread is a worker, a process has those that it shows.
           workers < processes * threads AND workers = count(*) OVER whole AS teams_differ,
           CASE WHEN workers > 0 AND teams_differ IS NOT TRUE THEN ceil(all_workers / all_processes)
                ELSE count(*) OVER (PARTITION BY app, report, run, sampled.host, process) END AS per_process
    FROM sampled JOIN _seen($versions, false) USING (app, report, run)
    WHERE seen
    WINDOW whole AS (PARTITION BY app, report, run)
    QUALIFY row_number() OVER (PARTITION BY app, report, run, sampled.host, process
                               ORDER BY active_s DESC, thread, rank) <= per_process
), levels AS (
    SELECT app, report, run, family, version, run_index, host, process, rank, thread,
           CASE WHEN grouping(thread) = 0 THEN 'thread' WHEN grouping(process) = 0 THEN 'rank' ELSE 'run' END AS level,
           greatest(count(*), CASE level WHEN 'thread' THEN 1 WHEN 'rank' THEN any_value(per_process)
                                         ELSE any_value(all_workers) END) AS n,
           _sum(useful_s) AS useful, _sum(mpi_s) AS mpi, _sum(openmp_s) AS openmp,
           CASE WHEN level = 'run' OR n > 1 THEN nullif(max(useful_s), 0) END AS greatest_s,
           nullif(any_value(wall_s), 0) AS wall,
           CASE level WHEN 'thread' THEN any_value(per_process) > 1 WHEN 'rank' THEN any_value(all_processes) > 1
                      ELSE true END AS is_shown
    FROM working
    GROUP BY app, report, run, family, version, run_index, ROLLUP ((host, process, rank), thread)
)
SELECT app, report, run, coalesce('thread ' || thread, 'rank ' || rank, 'process ' || process, 'all') AS worker,
       useful / n AS useful_s, mpi / n AS mpi_s, openmp / n AS openmp_s,
       useful_s / greatest_s AS load_balance, greatest_s / wall AS communication,
       load_balance * communication AS parallel_efficiency, true AS estimated, level, rank, process, thread
FROM levels
WHERE is_shown
ORDER BY family, version, run_index, run, app, level <> 'run', rank, host, process, thread NULLS FIRST, level
