-- Why code that took clock seconds, and work thread-seconds, misses the ideal.
CREATE OR REPLACE TEMP MACRO _verdict(n, clock, ideal, work, ideal_work, threads) AS
CASE
    WHEN n = 1 THEN 'baseline'
    WHEN clock <= 1.15 * ideal THEN 'scales'
    WHEN threads = 1 THEN 'serial'
    WHEN ideal = 0 THEN 'new'
    WHEN work / ideal_work > sqrt(clock / ideal) THEN 'more work'
    WHEN work IS NOT NULL THEN 'imbalance'
END
