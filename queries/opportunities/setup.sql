-- workers that were configured and never ran; what perfect scaling to all of them would save.
SELECT app, report, run, 'workers that never ran' AS target, wall_s * (1 - workers / configured_workers) AS gain_s,
       printf('Only %d of %d configured workers ran: ', workers, configured_workers)
           || 'check the launch command, and that the hot code is built and written to use them.' AS advice
FROM chosen
WHERE workers > 0 AND workers < configured_workers
