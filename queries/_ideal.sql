-- How many times shorter a time should get on n times the workers, under the given law of scaling.
CREATE OR REPLACE TEMP MACRO _ideal(n, law) AS
CASE lower(law) WHEN 'strong' THEN n WHEN 'weak' THEN 1 ELSE error('mode is strong or weak, not ' || law) END
