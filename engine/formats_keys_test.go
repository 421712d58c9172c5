package engine_test

import (
	"testing"

	"github.com/perfql/perfql/engine"
)

func TestFormat1GetsTheKeysOfAWholeRun(t *testing.T) {
	t.Parallel()
	file := format1(t, `INSERT INTO functions BY NAME
		SELECT first.*, added.*
		FROM (SELECT app, report, run, origin_file, origin_line, extra FROM functions WHERE report = 'solver' LIMIT 1) first,
		     (VALUES ('atmos', 'main', NULL, NULL, NULL, 400), ('ocean', 'main', NULL, NULL, NULL, 500),
		             ('ocean', 'step', 'a.c', 10, 30, 'nan'::DOUBLE), ('ocean', '.omp_outlined..3', 'a.c', 20, 25, 9),
		             ('ocean', '__nv_resid__F1L5_2', NULL, NULL, NULL, NULL)
		     ) added(module, function, file, line_first, line_last, coverage_pct)`)
	for _, options := range []engine.Options{{Path: file}, {Path: file, Mode: engine.ReadWrite}} {
		db := open(t, options)
		db.want("SELECT code_key FROM functions WHERE module IN ('atmos', 'ocean') ORDER BY 1",
			"atmos:main", "ocean:main", "ocean:resid", "ocean:step", "ocean:step")
		db.want("SELECT count(*) FROM functions WHERE code_key IS NULL", "0")
		db.close()
	}
}
