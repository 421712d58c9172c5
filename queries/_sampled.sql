-- The rows of functions that were sampled in their run. It leaves out those that are there only as callers.
--
-- Rankings, counts and comparisons read this, or _functions, and not the table.
CREATE OR REPLACE TEMP MACRO _sampled() AS TABLE
FROM functions WHERE active_threads IS DISTINCT FROM 0 OR coverage_pct > 0
