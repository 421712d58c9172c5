-- When in a run are how many threads at work?
--
-- Neighbouring slices of time with about the same active threads are one phase.
-- A long phase with one thread in a parallel run is serial code.
--
-- param tolerance_pct = 20: a slice joins the phase before it if they differ by at most this share, or by half a thread
-- column from_s, to_s: when the phase begins and ends, from the start of the run
-- column active_threads: the threads at work in all processes, as a mean over the phase
-- versions: latest
-- needs activity: the threads' activity over time, which newer experiment directories have
-- optional: app, run
-- bar: active_threads
-- chart line: x=from_s to=to_s y=active_threads each=report,run
WITH merged AS (
    -- A slice is compared with the mean of the phase so far, so that a slow drift still ends a phase.
    SELECT app, report, run, family, version, run_index, unnest(list_reduce(
        list([{'from_s': from_s, 'to_s': to_s, 'threads': active_threads}] ORDER BY from_s, to_s, active_threads),
        lambda so_far, slice: CASE
            WHEN abs(slice[1].threads - so_far[-1].threads)
                 > greatest(0.5, $tolerance_pct / 100 * greatest(slice[1].threads, so_far[-1].threads))
            THEN so_far || slice
            ELSE so_far[:-2] || [{
                'from_s': so_far[-1].from_s, 'to_s': slice[1].to_s,
                'threads': so_far[-1].threads + (slice[1].threads - so_far[-1].threads)
                           * (slice[1].to_s - slice[1].from_s) / (slice[1].to_s - so_far[-1].from_s)}] END)) AS phase
    FROM activity JOIN _seen($versions, false) USING (app, report, run)
    WHERE seen AND to_s > from_s AND active_threads IS NOT NULL
    GROUP BY app, report, run, family, version, run_index
)
SELECT app, report, run, phase.from_s AS from_s, phase.to_s AS to_s, phase.threads AS active_threads
FROM merged
ORDER BY family, version, run_index, run, app, from_s, to_s
