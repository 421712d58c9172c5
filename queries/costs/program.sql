-- a function of the program, with its clones and outlined parts.
SELECT app, report, run, target, location, time_s, coverage_pct, evidence, remedy, gain_s, function,
       target AS short_name, loop_id
FROM _program('hot_functions', 'hot_loops')
WHERE NOT _is_interpreter(module)
