-- The time outside the program: a row for each role, with who causes it and what to try.
--
-- of_runs: the name of the table of runs to take
-- column target: what to call it; never a name that may be only the nearest symbol
-- column coverage_pct, time_s: as in _library_times
-- column caller, location: the program's function that is charged most, if with a quarter or more, and its call site;
--   else the likely loop's
-- column caller_name: its short name
-- column explained_pct: the share of this time whose caller in the program is known
-- column evidence, remedy: sentences
-- column gain_s: the most that could be saved; NULL if that is unknown
CREATE OR REPLACE TEMP MACRO _libraries(of_runs := 'runs') AS TABLE
WITH named AS (
    SELECT *, regexp_replace(module, '(-r?[0-9].*|\.(so|dylib).*)$', '') AS library,
           CASE WHEN role = 'math-library' THEN CASE
                    WHEN regexp_matches(concat(module, ' ', short_name), '(?i)blas|blis|lapack|fft|armpl|mkl|gemm')
                        THEN 'tuned'
                    WHEN regexp_matches(concat(module, ' ', short_name), 'svml|libmvec') THEN 'vector'
                    ELSE 'scalar' END
                WHEN role <> 'system' THEN role
                WHEN call LIKE 'mem%' THEN 'copying and clearing memory'
                WHEN category = 'IO' OR regexp_matches(call, 'read$|write|open|close|printf|scanf') THEN 'I/O'
                WHEN category = 'Memory' OR regexp_matches(call, 'alloc|free|memalign') THEN 'memory allocation'
                WHEN regexp_matches(module, '^\[?(kernel|vmlinux)') THEN 'the kernel'
                WHEN category = 'String' THEN 'string handling'
                WHEN regexp_matches(module, '^lib(gfortran|ifcore|flang)') THEN 'the Fortran runtime'
                WHEN regexp_matches(module, '^ld[-.]') THEN 'the dynamic loader'
                WHEN library = 'libc' THEN 'the C library'
                ELSE 'other system code' END AS kind,
           CASE role WHEN 'mpi' THEN 'MPI' WHEN 'sync' THEN 'waiting threads' WHEN 'atomics' THEN 'atomic updates'
                     WHEN 'system' THEN kind
                     ELSE CASE WHEN kind = 'tuned' THEN concat_ws(' in ', call, library)
                               WHEN library <> module THEN library ELSE 'maths functions' END END AS part
    FROM _library_calls(of_runs)
    WHERE coverage_pct > 0
), shared AS MATERIALIZED (
    -- Every share from here on is one of the role's time. It is in whole millionths, which add up in any order.
    SELECT *, round(1e8 * coverage_pct / sum(coverage_pct) OVER (PARTITION BY app, report, run, role))::BIGINT AS share
    FROM named
), parts AS (
    SELECT app, report, run, role, min_by({'name': part, 'kind': kind, 'pct': pct}, (-pct, part, kind), 3) AS parts,
           sum(known) / 1e6 AS explained_pct, sum(starting) / 1e6 AS start_pct
    FROM (SELECT app, report, run, role, part, _top(kind, share) AS kind, sum(share) / 1e6 AS pct,
                 sum(if(caller IS NULL, 0, share)) AS known,
                 sum(if(regexp_matches(call, '(?i)^MPI_(init|finalize)'), share, 0)) AS starting
          FROM shared GROUP BY app, report, run, role, part)
    GROUP BY app, report, run, role
), sites AS (
    -- A wrapper's own line tells little, so its sites are those of its caller.
    SELECT app, report, run, role, caller, caller_name, call, file, line, outer_location, sum(share) / 1e6 AS pct,
           concat(coalesce(call || ' in ', 'Calls in '), caller_name, ' from ' || outer_name) AS who
    FROM shared WHERE caller IS NOT NULL
    GROUP BY app, report, run, role, caller, caller_name, call, file, line, outer_name, outer_location
), callers AS (
    SELECT app, report, run, role, caller, min(caller_name) AS caller_name, who, call,
           round(sum(pct), 6) AS total_pct,
           min_by({'own': _location(file, line, NULL), 'shown': coalesce(outer_location, _location(file, line, NULL)),
                   'pct': pct}, (-pct, file, line, outer_location), 2) AS top
    FROM sites GROUP BY app, report, run, role, caller, who, call
), told AS (
    -- A caller with less than a twentieth says nothing about the whole.
    SELECT app, report, run, role, min_by({
               'caller': caller, 'name': caller_name, 'location': top[1].own, 'pct': total_pct,
               'who': replace(who, 'Calls in ', 'calls in '),
               'text': concat(who, if(call IS NULL, ' take ', ' takes '), round(total_pct)::INT, '% of it', CASE
                   WHEN top[2].shown IS NULL THEN ', at ' || top[1].shown
                   ELSE ' (' || round(top[1].pct + top[2].pct)::INT || '% at ' || top[1].shown || ' and '
                        || replace(top[2].shown, split_part(top[1].shown, ':', 1) || ':', '') || ')' END)
           }, (-total_pct, who, caller), 2) AS leaders
    FROM callers WHERE total_pct >= 5
    GROUP BY app, report, run, role
), calling_loops AS (
    -- The hot loops that make a call, unless the report lists their callees and none can be a library's.
    SELECT app, report, run, count(*) AS candidates, any_value(function) AS loop_function,
           any_value(short_name) AS loop_name, any_value(_location(file, line_first, line_last)) AS loop_location
    FROM loops SEMI JOIN query_table(of_runs) USING (app, report, run)
    ANTI JOIN (FROM advice a WHERE title = 'CALL instructions' AND NOT regexp_matches(text, 'plt|unknown')
               AND NOT EXISTS (FROM shared s WHERE s.report = a.report AND s.run = a.run
                                               AND contains(a.text, ' ' || s.short_name || ' (')))
        USING (app, report, run, module, loop_id)
    WHERE calls > 0 AND coverage_pct >= 1
    GROUP BY app, report, run
), joined AS (
    SELECT *, parts[1].kind AS kind,
           coalesce(leaders IS NULL AND candidates = 1 AND parts[1].kind IN ('scalar', 'vector', 'atomics'), false)
               AS is_likely,
           -- A caller with a small share is worth a mention, but is not the place to change.
           CASE WHEN leaders[1].pct >= 25 THEN leaders[1] END AS culprit,
           -- The budget shows the mean, so a much longer time needs its reason.
           CASE WHEN mean_s < time_s / 2 AND role NOT IN ('mpi', 'sync')
                THEN printf('The slowest worker takes %s s, the mean one %s s. ', _figure(time_s), _figure(mean_s))
           END AS uneven,
           CASE WHEN parts[1].pct < 95 THEN concat('Of this, ', array_to_string(
               [round(p.pct)::INT || '% is ' || p.name FOR p IN parts[:2] IF p.pct >= 5], ' and '), '. ') END AS mix,
           CASE WHEN leaders IS NOT NULL THEN 'Call chains explain ' || round(explained_pct)::INT || '%.'
                WHEN explained_pct >= 1
                    THEN 'Call chains show the caller for ' || round(explained_pct)::INT || '% of it.'
                WHEN explained_pct > 0 THEN 'Call chains show the caller for under 1% of it.'
                ELSE 'No call chain shows the caller.' END AS chains
    FROM _library_times(of_runs) LEFT JOIN parts USING (app, report, run, role)
    LEFT JOIN told USING (app, report, run, role) LEFT JOIN calling_loops USING (app, report, run)
)
SELECT app, report, run, role,
       CASE WHEN parts[1].pct >= 75 THEN parts[1].name WHEN role = 'mpi' THEN 'MPI'
            WHEN role = 'math-library' THEN 'maths libraries' WHEN role = 'system' THEN 'the system'
            WHEN role = 'sync' THEN 'waiting threads' ELSE 'atomic updates' END AS target,
       coverage_pct, time_s,
       if(is_likely, loop_function, culprit.caller) AS caller,
       if(is_likely, loop_name, culprit.name) AS caller_name,
       if(is_likely, loop_location, culprit.location) AS location,
       coalesce(explained_pct, 0) AS explained_pct,
       CASE WHEN is_likely THEN concat('The likely caller is the only hot loop that makes a call', ', in ' || loop_name,
                                       '. ', chains)
            WHEN leaders IS NULL THEN concat(uneven, mix, chains)
            ELSE concat(CASE WHEN length(mix || leaders[1].text) < 128 THEN mix END, leaders[1].text,
                        CASE WHEN mix IS NULL AND length(leaders[1].text || leaders[2].who) < 112
                             THEN ', and ' || leaders[2].who || ' ' || round(leaders[2].pct)::INT || '%' END,
                        '. ', chains) END AS evidence,
       CASE WHEN role = 'mpi' THEN CASE
                WHEN is_mpi_start THEN 'Most of it starts or ends MPI: measure a longer run.'
                WHEN balance < 0.9 THEN printf('Balance the ranks: their mean useful time is %.0f%% of the greatest.',
                                               100 * balance)
                WHEN balance >= 0.9
                    THEN 'The ranks have even work in total: send fewer, larger messages, or overlap them with work.'
                ELSE 'Ranks wait or communicate: send fewer, larger messages, or overlap them with work.' END
            WHEN role = 'sync' THEN 'Threads wait in the threading runtime: fix serial code and imbalance first, '
                                    || 'then drop barriers.'
            WHEN role = 'atomics' THEN 'Replace atomic updates or critical sections with a reduction or private copies.'
            ELSE CASE kind
                WHEN 'tuned'
                    THEN 'The library is tuned already: make fewer, larger calls, and check its number of threads.'
                WHEN 'vector'
                    THEN 'These are vector versions already: hoist or reuse the calls, or lower the precision.'
                WHEN 'scalar'
                    THEN 'Hoist or reuse the calls, lower the precision, or let the compiler use vector versions.'
                WHEN 'I/O' THEN 'Read and write less often, in larger blocks, and in binary rather than text.'
                WHEN 'memory allocation' THEN 'Allocate once and reuse the memory, or try a faster allocator.'
                WHEN 'copying and clearing memory' THEN 'Copy and clear less: work in place, and reuse buffers.'
                WHEN 'string handling' THEN 'Parse, compare and copy strings less often.'
                WHEN 'the kernel' THEN 'Look for page faults, I/O and other system calls, with perf or strace -c.'
                WHEN 'the Fortran runtime' THEN 'Look for formatted I/O, array temporaries and intrinsics in hot loops.'
                WHEN 'the dynamic loader' THEN 'This is mostly start-up: measure a longer run, or link fewer libraries.'
                ELSE 'Call it less often. A profile with call chains and debug symbols shows from where.' END
       END AS remedy,
       -- No change to the program saves the time in which MPI starts and ends.
       CASE WHEN role <> 'system' AND NOT is_mpi_start THEN time_s END AS gain_s
FROM (SELECT *, role = 'mpi' AND coalesce(start_pct >= 50, false) AS is_mpi_start FROM joined)
