-- Which runs do the filters leave?
--
-- param which = 'sides': as in _advised
-- column seen: whether the run is in the versions that the page is about
-- column is_chosen: whether it is diagnosed
-- versions: latest
SELECT app, report, run, seen, is_chosen IS NOT NULL AS is_chosen
FROM _seen($versions, false)
LEFT JOIN (SELECT app, report, run, true AS is_chosen FROM _advised($versions, $which)) USING (app, report, run)
