-- The points of scaling series that are known to be of another build than their baseline.
--
-- Two runs are of one build if the program's hot functions that both have agree in their compiler, flags,
-- number and lines, as far as those are known. Without such functions, the executable's path decides.
-- A run that tells nothing of its build is taken to have the first one of its report, or else the baseline's.
--
-- of_series: the name of a table with the rows of _series
-- column other_build: the report and run of the first point with that build
CREATE OR REPLACE TEMP MACRO _other_builds(of_series) AS TABLE
WITH placed AS (
    SELECT app, report, run, series, executable,
           row_number() OVER (ORDER BY (report, run) <> (base.report, base.run), s.workers, s.family, s.version,
                              s.run_index, run, app) AS place
    FROM query_table(of_series) s JOIN runs USING (app, report, run)
), traits AS (
    SELECT place, code_key, function, compiler_options AS options, function_id, line_first, line_last
    FROM functions JOIN placed USING (app, report, run)
    WHERE role = 'program' AND coverage_pct >= 1 AND lower(function) <> 'unknown function'
      AND (options IS NOT NULL OR function_id IS NOT NULL OR line_first < line_last)
    -- Namesakes from different files say nothing.
    QUALIFY count(*) OVER (PARTITION BY place, function) = 1
        AND count(DISTINCT options) OVER (PARTITION BY place, code_key) <= 1
), described AS (
    SELECT app, report, run, series, place, executable, code,
           -- Runs that look the same are compared once.
           min(place) OVER (PARTITION BY app, series, executable, code) AS look
    FROM placed LEFT JOIN (
        SELECT place, bit_xor(hash(function, options, function_id, line_first, line_last)) AS code
        FROM traits GROUP BY place
    ) USING (place)
), looks AS (
    FROM described WHERE place = look
), shown AS (
    FROM looks JOIN traits USING (place)
), by_code AS (
    SELECT a.look, b.look AS earlier,
           bool_and(coalesce(a.options = b.options, true) AND coalesce(CASE
               WHEN a.function <> b.function THEN true
               -- A report that numbers the functions has their lines from the binary. Others know only a part.
               WHEN a.function_id = b.function_id THEN a.line_first = b.line_first AND a.line_last = b.line_last
               WHEN a.function_id <> b.function_id THEN false
               ELSE a.line_first <= b.line_last AND b.line_first <= a.line_last END, true)) AS agrees
    FROM shown a JOIN shown b USING (app, series, code_key)
    WHERE b.look <= a.look
    GROUP BY a.look, b.look
), builds AS (
    SELECT a.look, min(b.look) AS build
    FROM looks a JOIN looks b USING (app, series)
    LEFT JOIN by_code c ON c.look = a.look AND c.earlier = b.look
    WHERE b.look <= a.look AND coalesce(agrees, a.executable = b.executable)
    GROUP BY a.look
), settled AS (
    SELECT app, report, run, coalesce(build, min(build) OVER (PARTITION BY app, series, report)) AS own,
           min(build) OVER (PARTITION BY app, series) AS usual
    FROM described LEFT JOIN builds USING (look)
)
SELECT s.app, s.report, s.run, p.report || ':' || p.run AS other_build
FROM settled s JOIN placed p ON p.place = s.own
WHERE own <> usual
