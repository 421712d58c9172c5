-- On which night did a run or a function change for good, and which code explains it?
--
-- It examines each series that history shows, and those without a wall time. A new level
-- must hold for 3 reports, so an outlier is no change. The run's row comes first, and then
-- the functions, from the one that explains most. A function may also change alone.
--
-- param min_pct = 1: leave out changes below this share of the run; a quarter of it will do to explain the run's
-- column series: as in history
-- column report: the first one after the change
-- column kind: run or function
-- column name: a function's short name; for the run, wall time, or total if it has only a cost
-- column old_s, new_s: the medians of the reports before and after, up to the next change; NULL in another unit
-- column delta_pct: new against old; NULL for a function that is new
-- column run_pct: the change as a share of the run before it
-- column in_place_of: a function that lost about as much while one of the two began or ended, as with inlining
-- column tags: the tags and the workers that differ between the two reports, as in commit 3f2a1c -> 9b04e7
-- column old_report: the last report before the change
-- column old_tags, new_tags: all tags of the two reports
-- column nights_before, nights_after: how many reports each median is of
-- column unit: s, or another such as instructions; % is a share of the run
-- column old, new: the medians in another unit than seconds
-- column measured_at: as in history
-- versions: all
-- needs runs WHERE EXISTS (FROM _nights() WHERE nights >= 6): a series of 6 or more reports (history shows the series)
-- empty: nothing changed for good in a series of 6 or more reports; a new level must hold for 3 of them
-- context: series, app, run, unit
-- note unit = s:
-- subject: name, report, tags
-- optional: function, old_tags, new_tags, nights_before, nights_after, old_report, measured_at, run, app, series
-- optional: run_pct
-- chart bar: x=report,name y=run_pct
WITH all_nights AS MATERIALIZED (FROM _nights()),
sides AS (
    SELECT c.*, later.app, later.report, later.run, later.measured_at, earlier.report AS old_report,
           earlier.tags AS old_tags, later.tags AS new_tags,
           map_concat(earlier.tags, MAP {'workers': earlier.workers::VARCHAR}) AS old_facts,
           map_concat(later.tags, MAP {'workers': later.workers::VARCHAR}) AS new_facts
    FROM _changes('all_nights', $min_pct) c
    JOIN all_nights later ON later.series = c.series AND later.nth = c.nth
    JOIN all_nights earlier ON earlier.series = c.series AND earlier.nth = c.old_nth
)
SELECT series, app, report, run, kind, name,
       CASE WHEN unit = 's' THEN old END AS old_s, CASE WHEN unit = 's' THEN new END AS new_s, delta_pct,
       run_pct, in_place_of,
       -- A full commit hash is cut to ten digits.
       nullif(regexp_replace(array_to_string([
           concat(tag, ' ', coalesce(old_facts[tag], 'none'), ' -> ', coalesce(new_facts[tag], 'none'))
           FOR tag IN list_sort(list_distinct(map_keys(old_facts) || map_keys(new_facts)))
           IF old_facts[tag] IS DISTINCT FROM new_facts[tag]], ', '),
           '\b([0-9a-f]{10})[0-9a-f]{30}\b', '\1', 'g'), '') AS tags,
       unit, CASE WHEN unit = 's' THEN NULL ELSE old END AS old, CASE WHEN unit = 's' THEN NULL ELSE new END AS new,
       old_report, nights_before, nights_after, measured_at, old_tags, new_tags, function
FROM sides
ORDER BY series, nth, place
