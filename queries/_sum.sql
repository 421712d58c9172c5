-- A sum that does not depend on the order of its terms, as a sum of floats does in its last digits.
-- Whole parts add up exactly below 9e15, and carry NaN and infinity. Fractions add up as integers, to 15 places.
--
-- term: a DOUBLE; the sum is NULL if every term is
CREATE OR REPLACE TEMP MACRO _sum(term) AS
sum(trunc(term)) + coalesce(sum(try_cast((term - trunc(term)) * 1e15 AS BIGINT))::DOUBLE / 1e15, 0)
