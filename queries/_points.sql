-- One run for each configuration: the one that stands for its repeats.
--
-- versions, per_workers: as in _ranked_runs, whose columns it has
CREATE OR REPLACE TEMP MACRO _points(versions := 'all', per_workers := false) AS TABLE
FROM _ranked_runs(versions, per_workers) WHERE is_median
