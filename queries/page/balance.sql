-- The load balance, and up to 64 ranks or threads, of each run that is shown.
SELECT report, run, worker, useful_s, mpi_s, openmp_s, load_balance, communication, parallel_efficiency
FROM load_balance(versions := 'all') SEMI JOIN _shown USING (app, report, run)
WINDOW ranking AS (PARTITION BY report, run ORDER BY level <> 'run', level, rank, process, thread,
    worker, useful_s, mpi_s, openmp_s, load_balance, communication, parallel_efficiency)
QUALIFY row_number() OVER ranking <= 65
ORDER BY report, run, row_number() OVER ranking
