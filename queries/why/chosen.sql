-- Which runs are diagnosed?
--
-- The other files of this folder, and the queries doubts and costs, read these rows in place of their own choice.
--
-- param which = 'sides': as in _advised
-- versions: latest
-- scope: report
FROM _advised($versions, $which)
