-- What should be fixed first?
--
-- Each row is one change, with the most that it could save. Gains on one target
-- overlap, and waiting is often caused by serial code listed beside it: never
-- add gains across kinds.
--
-- The kinds, and their gains:
-- serial: a function that few of the workers run; its time, less what sharing it would leave.
-- imbalance: any other function; its slowest thread's time less the mean.
-- scaling: a function (failing those, a loop) whose total work is greater than in the report's smallest run; the excess per worker.
-- vectorize, scalar-integer: a loop; what MAQAO's static speed-up takes from its slowest thread.
-- sync: a region's mean time in synchronisation; without regions, the mean time in the OpenMP runtime.
-- outside-regions: the wall time in no region, less what sharing it would leave.
-- mpi: the mean time in MPI.
-- atomics, math-library: the time in those functions.
--
-- param which = 'largest': largest for each report's run with most workers (of repeats, the median), or all
-- param min_pct = 0.1: leave out gains below this share of the wall time
-- column target: the code to change; for time in a runtime, its hottest function there and how many more
-- column gain_s: the most that the change could save
-- column speedup: of the whole application, by Amdahl's law
-- column gain_pct: gain_s as a share of the wall time
-- versions: latest
-- needs runs WHERE wall_s > 0: a wall time, or a table that implies one
-- empty: nothing would gain as much as min_pct of a run
-- scope: report
-- optional: app, run, gain_pct
-- chart bar: x=kind,target y=gain_pct by=report
WITH chosen AS NOT MATERIALIZED (
    SELECT app, report, run, wall_s, workers, threads, greatest(processes, 1) AS ranks,
           first_value({'run': run, 'workers': workers}) OVER (PARTITION BY app, report ORDER BY workers, wall_s, run_index, run) AS base
    FROM (SELECT *, abs(wall_s - median(wall_s) OVER (PARTITION BY app, report, config)) AS off_median
          FROM _seen($versions, false) WHERE seen AND wall_s > 0)
    QUALIFY CASE lower($which)
        WHEN 'largest' THEN row_number() OVER (PARTITION BY app, report ORDER BY workers DESC NULLS LAST, round(off_median, 6), run_index DESC, run) = 1
        WHEN 'all' THEN true
        ELSE error('which is largest or all, not ' || $which) END
), code AS MATERIALIZED (
    SELECT app, report, run, c.wall_s, c.workers, ranks, base, module, function, _label(function, short_name) AS short_name, clock_s, work_s, mean_s, max_thread_s, active_threads,
           _role(module, function, category) AS role,
           c.workers > 1 AND (active_threads = 1 OR active_threads <= ranks AND c.workers > ranks OR 8 * active_threads <= c.workers) AS is_serial
    FROM _functions() JOIN chosen c USING (app, report, run)
    WHERE wall_pct >= $min_pct OR coverage_pct >= $min_pct / 5
), hot_loop AS MATERIALIZED (
    SELECT app, report, run, c.wall_s, c.workers, base, module, loop_id, clock_s, work_s, speedup_fully_vectorized, speedup_no_scalar_int,
           concat('loop ', loop_id, ' in ' || short_name, ' (' || location || ')') AS target
    FROM _loops() JOIN chosen c USING (app, report, run)
    WHERE wall_pct >= $min_pct
), runtime AS (
    SELECT app, report, run, wall_s, workers, ranks, role, _sum(mean_s) AS mean_s, max(clock_s) AS slowest_s,
           concat(_top(concat(module || ': ', short_name), mean_s), ' +' || nullif(count(*) - 1, 0)) AS target
    FROM code
    WHERE role NOT IN ('app', 'system')
    GROUP BY app, report, run, wall_s, workers, ranks, role
), mpi AS (
    SELECT app, report, run, coverage_pct FROM categories WHERE category = 'MPI'
), grown AS (
    SELECT c.app, c.report, c.run, c.wall_s, c.workers, c.base, c.short_name AS target, c.work_s, _sum(was.work_s) AS base_work_s
    FROM code c JOIN _functions() was ON was.app = c.app AND was.report = c.report AND was.run = c.base.run AND was.module = c.module AND was.function = c.function
    WHERE role IN ('app', 'math') AND c.workers > c.base.workers
    GROUP BY c.app, c.report, c.run, c.wall_s, c.workers, c.base, c.short_name, c.work_s, c.module, c.function
    UNION ALL
    SELECT l.app, l.report, l.run, l.wall_s, l.workers, l.base, l.target, l.work_s, was.work_s
    FROM (FROM hot_loop ANTI JOIN code USING (app, report, run)) l
    JOIN _loops() was ON was.app = l.app AND was.report = l.report AND was.run = l.base.run AND was.module = l.module AND was.loop_id = l.loop_id
    WHERE l.workers > l.base.workers
), gains AS (
    SELECT app, report, run, wall_s, CASE WHEN is_serial THEN 'serial' ELSE 'imbalance' END AS kind, short_name AS target,
           clock_s - mean_s AS gain_s,
           CASE WHEN is_serial THEN printf('Runs on %d of %d workers for %.3g s: parallelise it, or take it off the critical path.', active_threads, workers, clock_s)
                ELSE printf('The slowest thread takes %.3g s and the mean is %.3g s: share the work more evenly.', clock_s, mean_s) END AS advice
    FROM code
    WHERE role IN ('app', 'math', 'system') AND workers > 1 AND max_thread_s IS NOT NULL AND (role = 'app' OR is_serial)
    UNION ALL
    SELECT app, report, run, wall_s, 'scaling', target, (work_s - base_work_s) / workers,
           printf('Its work grows from %.3g to %.3g thread-seconds between %d and %d workers: look for saturated memory or shared cache lines.',
                  base_work_s, work_s, base.workers, workers)
    FROM grown
    UNION ALL
    SELECT app, report, run, wall_s, CASE WHEN vectors THEN 'vectorize' ELSE 'scalar-integer' END, target, clock_s * (1 - 1 / factor),
           CASE WHEN vectors THEN printf('Fully vectorised it would be up to %.3gx faster: see the compiler''s vectorisation report.', factor)
                ELSE printf('Without its integer and address arithmetic it would be up to %.3gx faster: simplify indexing and branches.', factor) END
    FROM (SELECT *, unnest([true, false]) AS vectors, unnest([speedup_fully_vectorized, speedup_no_scalar_int]) AS factor FROM hot_loop)
    WHERE factor > 1
    UNION ALL
    SELECT app, report, run, wall_s, CASE role WHEN 'math' THEN 'math-library' ELSE role END, target,
           CASE role WHEN 'mpi' THEN coalesce((coverage_pct / 100 * thread_sum_s / workers), mean_s) WHEN 'sync' THEN mean_s ELSE greatest(mean_s, slowest_s) END,
           CASE role
               WHEN 'mpi' THEN 'Ranks wait or communicate: balance them (see load-balance), or overlap messages with work.'
               WHEN 'sync' THEN 'Threads wait in the OpenMP runtime: fix serial code and imbalance first, then drop barriers.'
               WHEN 'atomics' THEN 'Atomic updates or critical sections: use a reduction or private copies.'
               ELSE 'Calls to a maths library: hoist or reuse them, lower the precision, or let the compiler use vector versions.'
           END
    FROM runtime JOIN (SELECT app, report, run, thread_sum_s FROM runs) USING (app, report, run) LEFT JOIN mpi USING (app, report, run)
    WHERE role <> 'sync' OR workers > ranks AND NOT EXISTS (FROM regions r WHERE r.report = runtime.report AND r.run = runtime.run)
    UNION ALL
    SELECT app, report, run, wall_s, 'sync', concat(short_name, ' ' || file, ':' || line, ' (', concat_ws(':', module, address), ')'), sync_s,
           coalesce(printf('Threads wait for %.3g%% of this region: ', overhead_pct), 'Threads wait in this region: ')
               || 'try another schedule or chunk size, or nowait.'
    FROM regions JOIN chosen USING (app, report, run)
    UNION ALL
    SELECT app, report, run, wall_s, 'outside-regions', 'code outside all OpenMP regions', (wall_s - _sum(time_s)) * (1 - 1 / threads),
           printf('About %.3g s is in no parallel region (serial code, MPI or I/O): profile the functions to find it.', wall_s - _sum(time_s))
    FROM regions JOIN chosen USING (app, report, run)
    WHERE coalesce(level, 0) = 0
    GROUP BY app, report, run, wall_s, threads
)
SELECT app, report, run, kind, target, gain_s, _speedup(gain_s, wall_s) AS speedup, 100 * gain_s / wall_s AS gain_pct, advice
FROM gains JOIN _versions() USING (report)
WHERE gain_s > 0 AND gain_pct >= $min_pct
ORDER BY speedup DESC, family, version, run, kind, target, gain_s DESC, advice, app
