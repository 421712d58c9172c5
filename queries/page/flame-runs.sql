-- The runs in _flamed, with what their shares are shares of.
--
-- column cost: 0 where it or its unit is unknown, or it is only an estimate
-- column measure: equal for runs whose costs can be compared; empty if that is unknown
-- column sample: the cost of one sample; 0 if the run was not sampled, or does not tell
-- column seconds: the cost if it is in seconds, even as an estimate; else 0
SELECT report, run,
       coalesce(unit, CASE WHEN is_maqao THEN 's' END, '') AS its_unit,
       CASE WHEN its_unit = '' OR thread_sum_estimated AND its_unit = 's' OR NOT isfinite(cost) THEN 0
            ELSE greatest(coalesce(cost, 0), 0) END AS cost,
       CASE WHEN is_maqao THEN 'maqao' WHEN unit IS NULL THEN ''
            ELSE concat_ws('|', event, unit, CASE WHEN unit = 'samples' THEN sample_period_s END) END AS measure,
       coalesce(CASE its_unit WHEN 's' THEN sample_period_s WHEN 'samples' THEN 1 END, 0) AS sample,
       coalesce(CASE WHEN its_unit = 's' AND isfinite(runs.cost) THEN greatest(runs.cost, 0) END, 0) AS seconds,
       coalesce(workers, 0) AS workers
FROM runs SEMI JOIN _flamed USING (report, run)
JOIN (SELECT report, coalesce(tool, 'maqao') = 'maqao' AS is_maqao FROM reports) USING (report)
