-- A short name for a function that still tells its outlined parts apart, where its full name is short
-- and starts with its own.
--
-- full_name, short: its columns function and short_name
CREATE OR REPLACE TEMP MACRO _label(full_name, short) AS
CASE WHEN contains(full_name, '(') OR contains(full_name, '<') OR NOT starts_with(full_name, short)
     THEN short ELSE full_name END
