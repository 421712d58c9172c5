package derive_test

import (
	"testing"

	"github.com/perfql/perfql/loaders/internal/derive"
	"github.com/perfql/perfql/schema"
)

func TestASecretOfDigitsIsMaskedInMetadata(t *testing.T) {
	run := &schema.Run{Metrics: []schema.Metric{
		{Metric: "DB_PASSWORD", Value: schema.Of(98127634.0)},
		{Metric: "CPU Cores", Value: schema.Of(8.0)},
	}}
	derive.Finish(&schema.Report{Runs: []*schema.Run{run}}, derive.Overrides{})
	if got := run.Metrics[0]; got.Value.Valid || got.Text != "<masked>" {
		t.Errorf("the password is stored as %+v", got)
	}
	if got := run.Metrics[1]; got.Value != schema.Of(8.0) || got.Text != "" {
		t.Errorf("the number of cores is stored as %+v", got)
	}
}
