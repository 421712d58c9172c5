-- arg_max, with ties going to the least value.
CREATE OR REPLACE TEMP MACRO _top(wanted, measure) AS
arg_min(wanted, CASE WHEN measure IS NOT NULL THEN (-(measure), wanted) END)
