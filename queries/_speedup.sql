-- Amdahl's law: the whole application's speed-up if it took less time.
-- No estimate is taken to remove more than 99% of a run. It is NULL if either time is unknown.
--
-- gain: the seconds saved
-- wall: the run's wall time
CREATE OR REPLACE TEMP MACRO _speedup(gain, wall) AS
CASE WHEN gain IS NOT NULL AND wall > 0 THEN wall / greatest(wall - gain, wall / 100) END
