-- The call that a name in a library stands for, or NULL where the name cannot be trusted.
--
-- In a stripped library a name is only the nearest exported symbol. That holds even for the frame under the
-- program's, since a call may jump on to unnamed code. So a name counts in two cases. Either it is a library's own
-- variant of a routine, such as __libm_exp_l9, which shows that such code has names. Or the program calls it, and it
-- is a routine of a standard interface that does real work.
--
-- its_name: the short name
-- is_called: whether the program's own frame is directly above it
CREATE OR REPLACE TEMP MACRO _call_name(its_name, is_called) AS
-- nullif would have DuckDB plan all this twice.
[CASE
    WHEN regexp_matches(its_name, '^mkl_(blas|lapack)_|^[sdcz][a-z]{3,5}_(kernel|k_|[nt]_)')
        THEN regexp_extract(its_name,
                            '(?:^|_)x?([sdcz](?:(?:ge|sy|he|tr|po)[a-z2]{1,3}|axpy|dot[cu]?|scal|copy))(_|$)', 1)
    WHEN regexp_matches(its_name, '^__(libm|svml|bwr|ieee754)_')
        THEN regexp_extract(its_name, '^__[a-z0-9]+_(?:sse2_)?(log10|log1p|expm1|atan2|[a-z]+)', 1)
    WHEN regexp_matches(its_name, '^__(intel_\w*)?mem(set|cpy|move|cmp)(_(avx|sse|evex|erms|sve)|$)')
        THEN regexp_extract(its_name, 'mem[a-z]+')
    WHEN is_called AND regexp_matches(its_name, '(?i)^p?mpi_[a-z]')
        THEN regexp_replace(regexp_replace(its_name, '(?i)^p?mpi', 'MPI'), '(_f08(ts)?)?_*(@plt)?$', '')
    WHEN is_called THEN regexp_extract(its_name, '^_*(?:GI_+)?(?:libc_|isoc\d+_|cblas_)?('
        || '(?:a?(?:sin|cos|tan)h?|atan2|sincos|exp(?:2|m1)?|log(?:2|10|1p)?|pow|sqrt|cbrt|hypot|erfc?|fmod)[fl]?'
        || '|powr\di\d|(?i:[sdcz](?:(?:ge|sy|he|tr|po)(?:mm|mv|rk|sm|sv|ev|trf|trs|qrf|svd)|axpy|dot|scal))'
        || '|fftwf?_execute\w*|(?:m|c|re)alloc|free|posix_memalign|mem(?:set|cpy|move|cmp)|qsort|rand(?:om)?'
        || '|[fp]?(?:read|write)|f?(?:open|close)|[fs]?(?:printf|scanf)'
        || '|GOMP_(?:barrier|parallel|critical_start|atomic_start)|kmpc_(?:barrier|fork_call|critical)'
        || '|pthread_(?:mutex_lock|cond_wait|barrier_wait|join))(?:_|_chk|@plt)?$', 1)
END].list_filter(lambda name: name <> '')[1]
