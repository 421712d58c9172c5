-- Whether a function's name can be trusted, and is not only the nearest symbol of a stripped library.
-- A library's name is true if it comes with a source file, or is one that a stripped library lacks.
--
-- its_role, its_file, its_module, its_name: the function's role, file, module and short_name
CREATE OR REPLACE TEMP MACRO _is_true_name(its_role, its_file, its_module, its_name) AS
its_role IN ('program', 'atomics') OR its_file IS NOT NULL
OR NOT regexp_matches(coalesce(its_module, ''), '\.(so|dylib)') OR _call_name(its_name, false) IS NOT NULL
