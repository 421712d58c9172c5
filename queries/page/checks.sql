-- What perfql check finds in the reports of the page, contradictions first.
SELECT report, run, severity, problem
FROM audit() SEMI JOIN (FROM _matched WHERE seen) USING (report, run)
ORDER BY report, severity, run, problem
