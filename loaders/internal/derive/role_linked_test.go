package derive

import (
	"testing"

	"github.com/perfql/perfql/schema"
)

func TestRolesInTheProgramsOwnModule(t *testing.T) {
	for _, c := range []struct{ module, function, category, file, want string }{
		{"app", "init", "System", "init.c", schema.Program},
		{"app", "read", "IO", "input.c", schema.Program},
		{"app", "read", "IO", "", schema.System},
		{"libc.so.6", "read", "IO", "read.c", schema.System},
		{"app", "__libc_malloc", "Memory", "malloc.c", schema.System},
		{"app", "MPI_Send", "", "", schema.MPI},
		{"app", "PMPI_Send", "", "send.c", schema.MPI},
		{"app", "mpi_send_", "", "", schema.MPI},
		{"app", "mpi_halo_", "Exe", "halo.f90", schema.Program},
		{"app", "GOMP_barrier", "", "", schema.Sync},
		{"app", "__kmp_fork_call", "", "", schema.Sync},
		{"app", "__kmpc_atomic_float8_add", "", "", schema.Atomics},
		{"app", "__svml_exp2_l9", "", "", schema.MathLibrary},
		{"app", "_start", "Exe", "start.S", schema.System},
		{"app", "clone", "", "", schema.System},
		{"app", "clone", "Exe", "tree.c", schema.Program},
		{"app", "_start_solver", "", "", schema.Program},
	} {
		run := &schema.Run{Functions: make([]schema.Function, 1)}
		f := &run.Functions[0]
		f.Module = c.module
		f.Function = c.function
		f.Category = c.category
		f.File = c.file
		Classify(run)
		if f.Role != c.want {
			t.Errorf("%+v: got %s", c, f.Role)
		}
	}
}
