-- Defines _nearest: the functions whose name may be only a library's nearest symbol, with a title that says so.
CREATE OR REPLACE TEMP MACRO _nearest(of_runs) AS TABLE
SELECT app, report, run, module, function, min(code_key) AS code_key,
       CASE WHEN ends_with(min(code_key), ':unknown function') THEN 'Unnamed code in ' || module
            ELSE 'Code in ' || module || ', near ' || min(short_name) END AS title
FROM _sampled() SEMI JOIN query_table(of_runs) USING (app, report, run)
GROUP BY app, report, run, module, function
HAVING NOT bool_or(coalesce(_is_true_name(role, file, module, short_name), false))
