-- Where a function's or a loop's code is, as _location writes it.
--
-- Inlined callees put ranges far from the code itself, so this is the cluster with most lines.
--
-- its_file, first_line, last_line: as in _location
-- its_ranges: its source_ranges, or NULL
CREATE OR REPLACE TEMP MACRO _place(its_file, first_line, last_line, its_ranges) AS
coalesce(its_file || ':' || _main_lines(its_file, its_ranges), _location(its_file, first_line, last_line))
