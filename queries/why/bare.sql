-- The label of some run that has no functions, if there is one.
SELECT run FROM runs ANTI JOIN functions USING (report, run) LIMIT 1
