-- How many times shorter a time should get with more workers.
--
-- n: the workers over those of the baseline
-- law: strong or weak; anything else is an error
CREATE OR REPLACE TEMP MACRO _ideal(n, law) AS
CASE lower(law) WHEN 'strong' THEN n WHEN 'weak' THEN 1 ELSE error('mode is strong or weak, not ' || law) END
