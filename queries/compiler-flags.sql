-- Which hot code was built without optimisation, a target architecture or vectorisation?
--
-- The last of several flags wins, as in the compiler. Options that are only a
-- version banner say nothing of the flags, so such code is not judged.
--
-- param min_pct = 1: the least share of the wall time that makes a function hot
-- column clock_s: the slowest thread's time in the function
-- column issues: what is wrong with its flags
-- versions: latest
-- needs functions WHERE compiler_options LIKE '% -%': compiler flags, recorded by -g (clang: -grecord-command-line)
-- empty: no hot function lacks optimisation, a target architecture or vectorisation
-- optional: app, module, wall_pct, run
-- chart bar: x=function y=clock_s by=report,run
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen),
hot AS (
    SELECT app, report, run, family, version, function, module, clock_s, wall_pct, compiler_options || ' ' AS flags
    FROM _functions('seen_runs')
    WHERE coalesce(wall_pct, coverage_pct) >= $min_pct AND contains(compiler_options, ' -')
), builds AS (
    SELECT flags, regexp_extract_all(flags, ' (-O\w*|-fast)\b', 1)[-1] AS optimisation,
           regexp_extract_all(flags, ' (-f(?:no-)?(?:tree-(?:loop-)?)?vectorize|-(?:no-)?vec|-M(?:no)?vect)\b', 1)[-1]
               AS vectors,
           regexp_extract_all(flags, ' (-m(?:arch|cpu)=\S+)', 1)[-1] AS target,
           regexp_matches(flags, '(?i)intel|ifort|\bi[cf]x\b|icpx|cray|nvidia|nvhpc') AS optimises_by_default,
           try_cast(regexp_extract(flags, '^GNU (?:[A-Za-z]\S* )?(\d+)\.', 1) AS INT) AS gcc
    FROM (SELECT DISTINCT flags FROM hot)
), judged AS (
    SELECT flags, concat_ws('; ',
        CASE WHEN optimisation IS NULL AND NOT optimises_by_default THEN 'not optimised: no -O flag'
             WHEN optimisation IN ('-O0', '-Og') THEN 'not optimised: ' || optimisation
             WHEN optimisation IN ('-O', '-O1', '-Os', '-Oz') THEN 'little optimised: ' || optimisation END,
        CASE WHEN regexp_matches(flags, ' (-a?x ?(?i:host|core|avx|common|[a-z]+lake|sapphire)|-mavx|-tp[ =]|-fast )')
                 THEN NULL
             WHEN target IS NULL THEN 'no target architecture'
             WHEN regexp_matches(target, '=(x86-64|armv8-a|generic|nocona)$') THEN 'generic target: ' || target END,
        CASE WHEN regexp_matches(vectors, '^-[fM]?no') THEN 'not vectorised: ' || vectors
             WHEN vectors IS NULL AND optimisation = '-O2' AND gcc < 12
                 THEN 'not vectorised: GCC before 12 needs -O3' END) AS issues
    FROM builds
)
SELECT app, report, run, function, module, clock_s, wall_pct, issues
FROM hot JOIN judged USING (flags)
WHERE issues <> ''
ORDER BY wall_pct DESC NULLS LAST, family, version, run, function, module, clock_s DESC, issues, app
