-- Why code misses perfect scaling: baseline, scales, serial, new, more work or imbalance.
-- It is more work if that explains over half of the loss, counted in factors. It is NULL if the work is unknown.
--
-- n: the workers over those of the baseline
-- clock, ideal: its time on the clock, and what perfect scaling would leave; that is 0 if the baseline lacks the code
-- work, ideal_work: the same for the time of all threads together
-- threads: how many threads ran it
CREATE OR REPLACE TEMP MACRO _verdict(n, clock, ideal, work, ideal_work, threads) AS
CASE
    WHEN n = 1 THEN 'baseline'
    WHEN clock <= 1.15 * ideal THEN 'scales'
    WHEN threads = 1 THEN 'serial'
    WHEN ideal = 0 THEN 'new'
    WHEN work / ideal_work > sqrt(clock / ideal) THEN 'more work'
    WHEN work IS NOT NULL THEN 'imbalance'
END
