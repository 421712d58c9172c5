-- The names in which an earlier release may have stored a secret, the longest first.
SELECT * FROM (
    SELECT run AS name, true AS is_run FROM runs
    UNION SELECT app, false FROM runs
    UNION SELECT module, false FROM functions
    UNION SELECT module, false FROM loops
    UNION SELECT module, false FROM regions
)
WHERE name IS NOT NULL
ORDER BY length(name) DESC, name, is_run DESC
