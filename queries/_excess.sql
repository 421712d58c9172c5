-- The work, for each worker, beyond what the smallest run leads one to expect. It is NULL under 15% more.
--
-- work, base_work: the time of all threads in this run and in the smallest
-- n, base_n: their workers
-- law: strong or weak
CREATE OR REPLACE TEMP MACRO _excess(work, base_work, n, base_n, law) AS
CASE WHEN work > 1.15 * base_work * if(law = 'weak', n / base_n, 1)
     THEN (work - base_work * if(law = 'weak', n / base_n, 1)) / n END
