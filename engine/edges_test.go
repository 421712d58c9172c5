package engine_test

import (
	"testing"

	"github.com/perfql/perfql/engine"
	"github.com/perfql/perfql/internal/fixture"
)

// In edges, main takes 20 and calls step from two lines. That takes 40 itself, and 40 within libm.
const edges = `events: Ir
ob=app
fl=a.c
fn=main
4 20
cfn=step
calls=3 10
5 60
cfn=step
calls=1 10
6 20
fn=step
10 40
cob=libm.so.6
cfn=exp
calls=8 0
11 40
ob=libm.so.6
fl=???
fn=exp
0 10
cfn=exp_inner
calls=8 0
0 30
fn=exp_inner
0 30
`

func TestCallersComeFromEdgesWhereThereAreNoPaths(t *testing.T) {
	db := open(t, engine.Options{})
	db.load(engine.LoadOptions{}, fixture.File(t, "edges", edges))
	db.want("SELECT function, caller, location, share_pct, coverage_pct, explained_pct, calls FROM callers()",
		"main|NULL|NULL|100|100|0|NULL",
		"step|main|a.c:5|75|60|100|3",
		"step|main|a.c:6|25|20|100|1",
		"exp|step|a.c:11|100|40|100|8")
}
