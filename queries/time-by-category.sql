-- How does the time split between the program, MPI, OpenMP, maths and the system?
--
-- column coverage_pct: the category's share of all samples
-- column mean_s: its time as a mean over all workers
-- column max_thread_s: its time on the thread that has most of it; NULL without figures per thread
-- versions: latest
-- needs categories: a categorisation, which experiment directories and application.html have
-- subject: category
-- optional: app
-- chart bar: x=report,run y=coverage_pct stack=category rank=mean_s
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen)
SELECT app, report, run, category, coverage_pct, mean_s, max_thread_s
FROM _categories('seen_runs')
ORDER BY family, version, run_index, run, app, coverage_pct DESC, category
