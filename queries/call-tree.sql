-- Through which calls does the program reach its time?
--
-- The costliest branch comes first. All that is in a library is one leaf, with the
-- name of the routine that the program calls, or else of the library. Time whose
-- chain is missing or cut short starts a tree of its own, so with_callees_pct is
-- a lower bound. The filter function gives the branches under one function.
--
-- param min_pct = 0.5: leave out branches with a smaller share of the run
-- column tree: the function, under its caller
-- column with_callees_pct: the branch's share of the run
-- column coverage_pct: the part of it that is in the function itself
-- column explained_pct: the share of the run whose callers are known
-- column stack: the short names from the root to the function
-- versions: latest
-- needs call_paths: call chains
-- scope: report
-- context: app, report, run, explained_pct
-- optional: stack, app, run
WITH RECURSIVE seen_runs AS (FROM _seen($versions, false) WHERE seen),
numbered_runs AS MATERIALIZED (SELECT app, report, run, hash(report, run) AS run_id FROM seen_runs),
seen_frames AS MATERIALIZED (FROM call_frames JOIN numbered_runs USING (app, report, run)),
names AS MATERIALIZED (
    SELECT name, row_number() OVER (ORDER BY name)::INTEGER AS step
    FROM (SELECT DISTINCT unnest([coalesce(short_name, '?'), coalesce(module, '?')]) AS name FROM seen_frames)
), named_frames AS MATERIALIZED (
    FROM seen_frames JOIN names ON name = coalesce(short_name, '?')
), paths AS (
    -- Shares are decimals, so that their sums do not depend on how they were grouped.
    SELECT run_id, list_resize(own, len(own) + ends_in_library::INTEGER, step) AS steps,
           coverage_pct::DECIMAL(38, 15) AS share
    FROM _stacks('named_frames') LEFT JOIN names ON name = coalesce(library_name, '?')
), descent AS (
    -- The paths go down a stretch of eight calls at a time, and only those go on whose branch is still large enough.
    -- A branch is known by a hash of its steps, which is far cheaper to group by than their list.
    SELECT run_id AS start, steps[:8] AS stretch, steps[9:] AS rest, hash(start, stretch) AS finish, share
    FROM paths
    UNION ALL
    SELECT finish, rest[:8] AS next_stretch, rest[9:], hash(finish, next_stretch), share
    FROM descent
    WHERE len(rest) > 0 AND finish IN (SELECT finish FROM descent GROUP BY finish HAVING sum(share) >= $min_pct)
), stretches AS (
    SELECT start, stretch, sum(share) AS passing, sum(if(len(rest) = 0, share, 0)) AS ending
    FROM descent GROUP BY start, stretch
), branches AS (
    SELECT hash(start, stretch[:depth]) AS branch, if(depth = 1, start, hash(start, stretch[:depth - 1])) AS parent,
           stretch[depth] AS step, sum(passing)::DOUBLE AS with_callees_pct,
           sum(if(depth = len(stretch), ending, 0))::DOUBLE AS own_pct
    FROM (SELECT *, generate_subscripts(stretch, 1) AS depth FROM stretches)
    GROUP BY branch, parent, step
    HAVING sum(passing) >= $min_pct
), named AS MATERIALIZED (
    FROM branches JOIN names USING (step)
), placed AS (
    -- A branch sorts by its ancestors' shares and then its own, which puts it under its parent.
    SELECT app, report, run, branch, with_callees_pct, own_pct, [name] AS stack, [(-with_callees_pct, name)] AS place
    FROM numbered_runs JOIN named ON parent = run_id
    UNION ALL
    SELECT app, report, run, below.branch, below.with_callees_pct, below.own_pct, list_append(stack, name),
           list_append(place, (-below.with_callees_pct, name))
    FROM placed JOIN named below ON below.parent = placed.branch
)
SELECT app, report, run,
       concat(CASE WHEN len(stack) > 1 THEN repeat('  ', len(stack) - 2) || '└ ' END, stack[-1]) AS tree,
       with_callees_pct, own_pct AS coverage_pct, call_paths_pct AS explained_pct, stack
FROM placed JOIN seen_runs USING (app, report, run)
ORDER BY family, version, run_index, run, app, place
