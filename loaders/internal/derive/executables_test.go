package derive

import (
	"testing"

	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/schema"
)

func TestTwoExecutablesKeepTheirCodeApart(t *testing.T) {
	run := &schema.Run{}
	run.Cost = schema.Of(10.0)
	for i, module := range []string{"client", "server"} {
		f := schema.Function{Names: schema.Names{Module: module, Function: "main"}}
		f.Coverage = schema.Of(30 + 40*float64(i))
		run.Functions = append(run.Functions, f)
	}
	Finish(&schema.Report{Runs: []*schema.Run{run}}, Overrides{})
	client := run.Functions[0].CodeKey
	server := run.Functions[1].CodeKey
	if client == server || server != symbol.CodeKey("server-rebuilt", "main") {
		t.Errorf("got the keys %q and %q", client, server)
	}
}
