-- the time in the kernel, I/O, memory and the C library, if that is a twentieth of the run or more.
-- How much of it could be saved is unknown.
SELECT app, report, run, concat(target, ' (' || location || ')') AS target, caller AS function, time_s, gain_s,
       concat_ws(' ', evidence, remedy) AS advice
FROM libraries JOIN chosen USING (app, report, run)
WHERE role = 'system' AND time_s >= wall_s / 20
