-- How many reports are left out because they have a later version.
SELECT count(DISTINCT report) FROM _matched WHERE NOT seen
