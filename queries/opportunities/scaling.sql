-- a function of the program (failing those, a loop) whose total work grows from the report's smallest run by more
-- than the problem does; the excess per worker.
SELECT app, report, run, target, function, growth_s AS gain_s,
       on_growth || ' Look for saturated memory or shared cache lines.' AS advice
FROM (
    SELECT app, report, run, coalesce(min(short_name), min(function)) AS target,
           _top(function, clock_s) AS function, growth_s, on_growth
    FROM _growth('hot_functions') JOIN hot_functions USING (app, report, run, code_key)
    GROUP BY app, report, run, code_key, growth_s, on_growth
    UNION ALL
    SELECT app, report, run, target, function, growth_s, _grows(work_s, base_work_s, workers, base_workers)
    FROM hot_loops ANTI JOIN hot_functions USING (app, report, run)
    WHERE growth_s > 0
)
