-- What is amiss in each set of compiler options. A banner without flags has no row.
--
-- of_code: the name of a table with the column options
-- column issues: the faults, joined by semicolons; empty if there are none
CREATE OR REPLACE TEMP MACRO _flag_issues(of_code) AS TABLE
WITH cleaned AS (
    -- Quotes go, and so do the flags that are meant for the linker or the assembler.
    SELECT options, regexp_replace(' ' || options, '[''"]|\s-X(linker|assembler)\s+\S+', ' ', 'g') AS line
    FROM (SELECT DISTINCT options FROM query_table(of_code))
    -- NVIDIA's banner ends in a flag of its own.
    WHERE regexp_matches(options, '\s--?[A-Za-z]') AND NOT regexp_matches(options, '-bit target on .* -tp \S+\s*$')
), split AS (
    -- The name is what comes before the first flag, without folders. A flag and its value become one word.
    SELECT options,
           trim(regexp_replace(regexp_replace(line, '(?s)\s--?[A-Za-z].*', ''), '\S*/', '', 'g')) AS name,
           regexp_split_to_array(
               regexp_replace(regexp_replace(line, '\s(-a?x|-h)\s+|\s(-O)\s+(\d\b|vector\d)', ' \1\2\3', 'g'),
                              '\s-tp\s+', ' -tp=', 'g'), '\s+') AS flags
    FROM cleaned
), builds AS (
    SELECT options,
           -- The driver of oneAPI is a clang, which may have no other name than --intel.
           CASE WHEN regexp_matches(name, '^(GNU\b|(\S+-)?(gcc|g\+\+|gfortran)(-[\d.]+)?( |$))') THEN 'gcc'
                WHEN regexp_matches(name, '^(clang based )?Intel\b|^(mpi)?(ifort|ifx|icc|icpc|icx|icpx)( |$)')
                     OR list_contains(flags, '--intel') THEN 'intel'
                WHEN regexp_matches(name, '^(NVIDIA|PGI|PGF\d+|PGC|(nv|pg)(fortran|f90|c|cc|c\+\+))( |$)') THEN 'nvidia'
                WHEN regexp_matches(name, '^((HPE )?Cray Fortran|crayftn)\b') THEN 'cray'
                WHEN regexp_matches(name, '^F90 AOCC|^AMD .*AOCC') THEN 'aocc'
                WHEN regexp_matches(name, '(?i)^(\S+ )?(arm)?[cf]lang\b|^(F90 )?Arm ') THEN 'clang' END AS compiler,
           try_cast(regexp_extract(name, '(?:^GNU (?:[A-Za-z]\S* )?|clang version )(\d+)\.', 1) AS INT) AS major,
           flags.list_filter(lambda f: regexp_full_match(f, '-O(\d*|[gsz]|fast|max)|-fast(sse)?'))[-1] AS level,
           flags.list_filter(lambda f: regexp_full_match(f, '-g[0-3]?|-debug|-G0'))[-1] AS debugging,
           flags.list_filter(lambda f: regexp_full_match(f, '-march=.+|-tp=.+'))[-1] AS architecture,
           flags.list_filter(lambda f: regexp_full_match(f, '-mcpu=.+|-hcpu=.+'))[-1] AS processor,
           flags.list_filter(lambda f: regexp_full_match(f, '-m(avx(2|512[a-z0-9]+|10\..+)?|fma|no-avx)'))[-1]
               AS extension,
           -- After -x comes one of Intel's processors, unless it is a language.
           flags.list_filter(lambda f: regexp_full_match(f, '-a?x[A-Za-z].*|-fast') AND NOT regexp_full_match(
               f, '-x(none|(c|c\+\+|f77|f95|objective|assembler)(-.*)?)'))[-1] AS intel_target,
           flags.list_filter(lambda f: regexp_full_match(f, '-f(no-)?tree-loop-vectorize'))[-1] AS loop_vectors,
           flags.list_filter(lambda f: regexp_full_match(
               f, '-f(no-)?(tree-)?vectorize|-(no-)?vec|-M(no)?vect(=.*)?|-[hO]vector\d'))[-1] AS all_vectors
    FROM split
), settled AS (
    SELECT *, coalesce(loop_vectors, all_vectors) AS vectors,
           coalesce(CASE WHEN coalesce(compiler, 'intel') = 'intel' THEN intel_target END,
                    nullif(extension, '-mno-avx'), architecture, processor) AS target
    FROM builds
)
SELECT options, concat_ws('; ',
    CASE WHEN level IS NULL AND compiler IN ('gcc', 'clang') THEN 'not optimised: no -O flag'
         WHEN level IS NULL AND compiler IN ('intel', 'nvidia', 'cray') AND debugging <> '-g0'
             THEN 'not optimised: ' || debugging || ' without -O'
         WHEN level IN ('-O0', '-Og') THEN 'not optimised: ' || level
         -- A bare -O is level 1 in GCC and since Clang 11, and level 2 elsewhere.
         WHEN level IN ('-O1', '-Os', '-Oz')
              OR level = '-O' AND (compiler = 'gcc' OR compiler = 'clang' AND major >= 11)
             THEN 'little optimised: ' || level END,
    CASE WHEN target IS NULL AND compiler IN ('nvidia', 'cray') THEN NULL
         WHEN target IS NULL THEN 'no target architecture'
         WHEN regexp_matches(target, '(?i)=(x86-64|armv8-a|generic|nocona|px)$|^-xSSE2$')
             THEN 'generic target: ' || target END,
    CASE WHEN regexp_matches(vectors, '^-[fM]?no|vector0$') THEN 'not vectorised: ' || vectors
         WHEN vectors IS NULL AND level = '-O2' AND compiler = 'gcc' AND major < 12
             THEN 'not vectorised: GCC before 12 needs -O3'
         WHEN vectors IS NULL AND level = '-O' AND compiler = 'nvidia' THEN 'not vectorised: -O' END) AS issues
FROM settled
