-- How many reports are left out because they have a later version, and how many runs there are to diagnose.
SELECT count(DISTINCT report) FILTER (NOT seen), count(*) FILTER (is_chosen) FROM _matched
