package engine_test

import (
	"testing"

	"github.com/perfql/perfql/internal/fixture"
)

// The expected figures are sums over the cells of the five sample tables.
func TestSampleTablesAreStored(t *testing.T) {
	db := loaded(t, fixture.Tables())
	db.want("SELECT report, count(*), sum(time_s), sum(sync_s), sum(instances) FROM regions GROUP BY ALL ORDER BY 1",
		"gromacs|46|48.9729|8.5401|187619",
		"openradioss|28|1531.0944|199.9842|4160002",
		"picongpu|56|423.1184|70.0453|503665")
	db.want("SELECT functions, loops, regions FROM overview() WHERE report = 'comd'", "31|23|0")
	db.want("SELECT count(*) FROM audit() WHERE severity = 'error'", "0")
}
