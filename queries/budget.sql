-- Where does the wall time go?
--
-- The parts add up to the wall time. These are means over the workers: program,
-- math-library, mpi, sync (waiting in a threading runtime), atomics, and system
-- (the kernel, I/O, memory and the C library). idle is the busiest worker's active
-- time less the mean, and unsampled the wall time less the busiest worker's; only
-- samples that tell the workers apart give these two. unknown is what the report
-- cannot attribute, such as the time outside the loops or regions of a lone table.
--
-- column part: one of the nine above; a part of 0 has no row
-- column time_s: its part of the wall time
-- column wall_pct: the same as a share
-- versions: latest
-- needs runs WHERE wall_s > 0 AND workers > 0: a wall time and a number of workers
-- optional: app, run
-- subject: part
-- chart bar: x=report,run y=time_s stack=part
WITH seen_runs AS MATERIALIZED (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, b.part::VARCHAR AS part, time_s, wall_pct
FROM _budget('seen_runs') b JOIN seen_runs USING (app, report, run)
ORDER BY family, version, run_index, run, app, b.part
