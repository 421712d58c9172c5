-- Each report's family and version: n is version 1 of the family n, and n@2 its version 2.
CREATE OR REPLACE TEMP MACRO _versions() AS TABLE
SELECT report, CASE WHEN suffix IS NULL THEN report ELSE report[:-length(suffix::VARCHAR) - 2] END AS family,
       coalesce(suffix, 1) AS version
FROM (SELECT report, nullif(try_cast(regexp_extract(report, '(?s).@([1-9][0-9]*)$', 1) AS BIGINT), 1) AS suffix FROM reports)
