-- Whether a module is an interpreter of Python, whose own source is not what its user can change.
--
-- its_module: the module's name
CREATE OR REPLACE TEMP MACRO _is_interpreter(its_module) AS
coalesce(regexp_full_match(its_module, '(lib)?python[0-9.]*[dmt]?(\.so.*)?'), false)
