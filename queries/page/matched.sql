-- Which runs do the filters leave, and which of them are in the versions that the page is about?
--
-- versions: latest
SELECT app, report, run, seen FROM _seen($versions, false)
