-- Which hot code was built without optimisation, a target architecture or vectorisation?
--
-- Flags are read by the rules of the compiler that the options name. Without -O,
-- GCC, Clang and Arm's compilers do not optimise, and -g turns optimisation off
-- in Intel's, NVIDIA's and Cray Fortran. NVIDIA's and Cray Fortran need no flag
-- for a target. The last of several flags wins, but -f[no-]tree-loop-vectorize
-- beats -f[no-]tree-vectorize. A version banner alone is not judged, nor is a
-- missing -O for AOCC or an unknown compiler.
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
    SELECT app, report, run, family, version, function, module, clock_s, wall_pct, compiler_options AS options
    FROM _functions('seen_runs')
    WHERE coalesce(wall_pct, coverage_pct) >= $min_pct
)
SELECT app, report, run, function, module, clock_s, wall_pct, issues
FROM hot JOIN _flag_issues('hot') USING (options)
WHERE issues <> ''
ORDER BY wall_pct DESC NULLS LAST, family, version, run, function, module, clock_s DESC, issues, app
