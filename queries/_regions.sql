-- The rows of regions, with their names. A region's time on the clock is its time_s.
--
-- column location: the file and line, by _location
-- column region: the module and address, which tell apart regions on one line
CREATE OR REPLACE TEMP MACRO _regions() AS TABLE
SELECT *, _location(file, line, line) AS location, concat_ws(':', module, address) AS region FROM regions
