-- A sentence that says how work grows with the workers.
--
-- work, base_work, n, base_n: as in _excess
CREATE OR REPLACE TEMP MACRO _grows(work, base_work, n, base_n) AS
printf('Its work grows from %s to %s thread-seconds between %d and %d workers.',
       _figure(base_work), _figure(work), base_n, n)
