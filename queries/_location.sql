-- Where code is, as a.c:10-20, a.c:10 or a.c. It is NULL without a file.
--
-- its_file: the source file
-- first_line, last_line: the range of lines; either may be NULL
CREATE OR REPLACE TEMP MACRO _location(its_file, first_line, last_line) AS
its_file || coalesce(':' || first_line || coalesce('-' || nullif(last_line, first_line), ''), '')
