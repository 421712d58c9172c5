-- How many reports have no section, and how many are left out because they have a later version. None is NULL.
SELECT (SELECT nullif(count(DISTINCT report), 0) FROM _wanted ANTI JOIN _shown USING (report)) AS omitted,
       (SELECT nullif(count(DISTINCT report), 0) FROM _matched WHERE NOT seen) AS older
