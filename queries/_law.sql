-- The law by which to judge a point of a series: strong or weak.
--
-- given: the parameter mode; auto leaves the choice to the report
-- stated: what the report states; without that the law is strong
CREATE OR REPLACE TEMP MACRO _law(given, stated) AS
CASE lower(given) WHEN 'auto' THEN coalesce(stated, 'strong') ELSE lower(given) END
