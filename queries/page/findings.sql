-- The 20 best findings. Each report gives only a few, so that one slow code does not fill the list.
SELECT speedup, gain_s, kind, target, advice, report, run
FROM opportunities(versions := 'all') JOIN (SELECT app, report, family, version FROM _shown) USING (app, report)
QUALIFY row_number() OVER (PARTITION BY report ORDER BY speedup DESC, kind, target, gain_s DESC, advice, run)
    <= greatest(3, 20 // (SELECT count(*) FROM _shown))
ORDER BY speedup DESC, family, version, kind, target, gain_s DESC, advice, run
LIMIT 20
