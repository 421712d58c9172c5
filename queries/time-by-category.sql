-- How does the time split between the program, MPI, OpenMP, maths and the system?
--
-- column coverage_pct: the category's share of all samples
-- column mean_s: its time as a mean over all workers
-- column max_thread_s: its time on the thread that has most of it; NULL without figures per thread
-- versions: latest
-- needs categories: a categorisation, which experiment directories and application.html have
-- optional: app
-- chart bar: x=category y=coverage_pct by=report,run
WITH slowest AS (
    SELECT app, report, run, category, max(time_s) AS max_thread_s FROM thread_categories GROUP BY ALL
)
SELECT app, report, run, category, coverage_pct, coverage_pct / 100 * thread_sum_s / workers AS mean_s, max_thread_s
FROM categories JOIN _seen($versions, false) USING (app, report, run) LEFT JOIN slowest USING (app, report, run, category)
WHERE seen AND coverage_pct > 0
ORDER BY family, version, run_index, run, app, coverage_pct DESC, category
