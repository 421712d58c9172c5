-- Which MPI calls take the time, and where does the program make them?
--
-- A row without a caller has the time that no chain leads to from the program.
--
-- column call: the MPI routine; NULL where the chain does not show it
-- column caller: the nearest function of the program
-- column location: the file and line of the call
-- column coverage_pct: the share of the run
-- column called_from: where the caller is itself called, if it is only a wrapper
-- column explained_pct: the part of the run's time in MPI whose caller is known
-- versions: latest
-- needs functions: a table of functions
-- empty: no time was sampled in MPI
-- scope: report
-- subject: call, caller
-- context: app, report, run, explained_pct
-- optional: app, run, called_from
WITH seen_runs AS (FROM _seen($versions, false) WHERE seen),
sites AS MATERIALIZED (
    SELECT app, report, run, CASE WHEN call LIKE 'MPI%' THEN call END AS routine, caller,
           _location(file, line, NULL) AS location,
           outer_name || coalesce(' (' || outer_location || ')', '') AS called_from, _sum(coverage_pct) AS site_pct
    FROM _library_calls('seen_runs')
    WHERE role = 'mpi' AND coverage_pct > 0
    GROUP BY app, report, run, routine, caller, location, called_from
), totals AS (
    SELECT app, report, run, 100 * _sum(if(caller IS NULL, 0, site_pct)) / _sum(site_pct) AS explained_pct
    FROM sites GROUP BY app, report, run
)
SELECT app, report, run, routine AS call, caller, location, site_pct AS coverage_pct, called_from, explained_pct
FROM sites JOIN totals USING (app, report, run) JOIN seen_runs USING (app, report, run)
ORDER BY family, version, run_index, run, app, site_pct DESC, routine, caller, location, called_from
