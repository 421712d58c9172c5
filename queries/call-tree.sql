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
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen),
stacks AS (
    SELECT app, report, run, [coalesce(step.short_name, '?') FOR step IN steps] AS names, coverage_pct
    FROM _stacks('seen_runs')
), nodes AS MATERIALIZED (
    SELECT app, report, run, names[:depth] AS stack, _sum(coverage_pct) AS with_callees_pct,
           _sum(if(depth = len(names), coverage_pct, 0)) AS own_pct
    FROM (SELECT *, generate_subscripts(names, 1) AS depth FROM stacks)
    GROUP BY app, report, run, stack
    HAVING with_callees_pct >= $min_pct
), placed AS (
    -- A node sorts by its ancestors' shares and then its own, which puts it under its parent.
    SELECT n.app, n.report, n.run, n.stack, n.with_callees_pct, n.own_pct,
           list((-above.with_callees_pct, above.stack[-1]) ORDER BY depth) AS place
    FROM (SELECT *, generate_subscripts(stack, 1) AS depth FROM nodes) n
    JOIN nodes above ON above.report = n.report AND above.run = n.run AND above.stack = n.stack[:depth]
    GROUP BY ALL
)
SELECT app, report, run,
       concat(CASE WHEN len(stack) > 1 THEN repeat('  ', len(stack) - 2) || '└ ' END, stack[-1]) AS tree,
       with_callees_pct, own_pct AS coverage_pct, call_paths_pct AS explained_pct, stack
FROM placed JOIN seen_runs USING (app, report, run)
ORDER BY family, version, run_index, run, app, place
