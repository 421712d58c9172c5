-- The reports that are shown although they have a later version, each as family@version.
SELECT DISTINCT family || '@' || version AS name
FROM _seen('latest', false) SEMI JOIN _shown USING (report)
WHERE NOT seen
ORDER BY name
