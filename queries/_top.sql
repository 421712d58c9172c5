-- arg_max, with ties going to the least value.
--
-- wanted: the value to return
-- measure: a number; rows where it is NULL are passed over
CREATE OR REPLACE TEMP MACRO _top(wanted, measure) AS
arg_min(wanted, CASE WHEN measure IS NOT NULL THEN (-(measure), wanted) END)
