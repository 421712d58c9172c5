-- The points of each series in _scaled, which has the rows of scaling.sql, with words for a table.
SELECT *, workers || if(workers = 1, ' worker', ' workers') || if(is_baseline, ' (baseline)', '') AS title,
       100 * efficiency AS efficiency_pct,
       nullif(concat_ws(' ', CASE WHEN wall_estimated THEN 'The wall time is an estimate.' END,
           CASE WHEN other_build IS NOT NULL THEN 'Its build is not that of the baseline.' END,
           CASE WHEN contains(baseline, '(other processor?)') THEN 'Its processor is not that of the baseline.'
                WHEN contains(baseline, '(other input?)') THEN 'Its command or input is not that of the baseline.' END),
           '') AS doubt
FROM _scaled
ORDER BY app, series, workers, is_baseline DESC, family, version, run_index, run
