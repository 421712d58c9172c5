package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/perfql/perfql/engine"
)

func TestACancelledLoadLeavesItsPipeToTheNext(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "stacks")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	db := open(t, engine.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	writer := make(chan *os.File, 1)
	go func() {
		file, _ := os.OpenFile(pipe, os.O_WRONLY, 0) // It waits for the load, which then waits for data.
		writer <- file
		cancel()
	}()
	if _, err := db.Load(ctx, engine.LoadOptions{}, pipe); err == nil {
		t.Fatal("the load was not cancelled")
	}
	silent := <-writer

	const stacks = 20_000
	go func() {
		file, _ := os.OpenFile(pipe, os.O_WRONLY, 0)
		_ = silent.Close()
		for i := range stacks {
			_, _ = fmt.Fprintf(file, "main;f%05d 1\n", i) // What is lost shows in the sum.
		}
		_ = file.Close()
	}()
	db.load(engine.LoadOptions{}, pipe)
	db.want("SELECT sum(cost) FROM functions", fmt.Sprint(stacks))
}
