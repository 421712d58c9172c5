-- MPI, the threading runtime, atomics, maths or the system, charged to the program's line that calls it.
SELECT app, report, run, target, location, time_s, coverage_pct, evidence, remedy, gain_s, caller AS function
FROM _libraries('chosen')
