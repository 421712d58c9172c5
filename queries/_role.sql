-- What a function's time is spent on: atomics, mpi, sync, math, system or app.
-- In a stripped library a name is only the nearest symbol, so the module and the
-- category decide wherever they can.
CREATE OR REPLACE TEMP MACRO _role(its_module, its_name, its_category) AS
CASE
    WHEN regexp_matches(its_name, '^_*(kmpc_atomic|kmpc_(end_)?critical|GOMP_(atomic|critical)|atomic_(load|store|fetch|compare|exchange)|aarch64_(cas|ldadd|swp))') THEN 'atomics'
    WHEN its_category = 'MPI' OR regexp_matches(its_module, '^(libmpi|libopen-(pal|rte)|libuc[pst]|libfabric|lib\w+-fi\.|libpsm|libpmi|mca_)') THEN 'mpi'
    WHEN its_category = 'OMP' OR regexp_matches(its_module, '^lib(g|i|nv)?omp\d*[-.]')
        THEN CASE WHEN regexp_matches(its_name, '(?i)alloc|free') THEN 'system' ELSE 'sync' END
    WHEN its_category = 'Math' OR regexp_matches(its_module, '^lib(m|mvec|svml|imf|amdlibm|alm)[-.]') THEN 'math'
    WHEN its_category IN ('System', 'Pthread', 'IO', 'Memory', 'String', 'TBB')
        OR regexp_matches(its_module, '^(kernel$|\[|Unknown|ld-|lib(c|pthread)[-.])') THEN 'system'
    ELSE 'app'
END
