-- A number for a sentence: three digits, and no exponent for a large one.
--
-- number: a DOUBLE
CREATE OR REPLACE TEMP MACRO _figure(number) AS
CASE WHEN abs(number) >= 100 THEN printf('%.0f', number::DOUBLE) ELSE printf('%.3g', number::DOUBLE) END
