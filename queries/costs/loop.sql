-- a loop, where the report has neither functions nor regions.
SELECT app, report, run, concat('loop ', loop_id, ' in ' || short_name) AS target, location, clock_s AS time_s,
       coverage_pct,
       nullif(concat_ws(' ', CASE WHEN memory_bound IS NOT TRUE AND growth_s > 0
                                  THEN _grows(work_s, base_work_s, workers, base_workers) END,
                        evidence), '') AS evidence,
       coalesce(CASE WHEN memory_bound IS NOT TRUE AND growth_s > coalesce(gain_s, 0)
                     THEN 'Look for saturated memory or shared cache lines.' END, remedy) AS remedy,
       greatest(gain_s, growth_s) AS gain_s, function, short_name, loop_id
FROM hot_loops
ANTI JOIN functions USING (app, report, run)
ANTI JOIN regions USING (app, report, run)
