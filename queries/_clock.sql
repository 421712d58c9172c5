-- What a function or a loop costs on the clock, in seconds: the best of its times that the report has.
--
-- slowest: its max_thread_s
-- share: its time_s, which hides serial code
-- mean: its avg_thread_s
CREATE OR REPLACE TEMP MACRO _clock(slowest, share, mean) AS coalesce(slowest, share, mean)
