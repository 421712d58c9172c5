-- all the functions of Python's interpreter.
SELECT app, report, run, 'the Python interpreter' AS target, _sum(coverage_pct) AS coverage_pct,
       _sum(coalesce(mean_s, clock_s)) AS time_s,
       'This profile shows the interpreter''s own functions, and not the script''s lines.' AS evidence,
       'Find the lines with a profiler for Python, and move their loops into array operations.' AS remedy
FROM _functions('chosen')
WHERE role = 'program' AND _is_interpreter(module)
GROUP BY app, report, run
