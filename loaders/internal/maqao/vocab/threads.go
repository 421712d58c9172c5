package vocab

import (
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// ReadThread adds the rows of one thread's lprof file to run. There are
// thousands of these, so their rows are read as they come and their headers once.
func (r *Reader) ReadThread(run *schema.Run, thread schema.Thread, file, text string) error {
	t := threadReader{
		record: record{Reader: r, file: file, notation: decimalPoint, table: &Table{}},
		target: run,
		thread: thread,
	}
	err := grid.Scan(file, text, ';', func(row grid.Row) error {
		if t.layout == nil {
			return t.readHeader(row)
		}
		return t.readRow(row)
	})
	if err == nil && t.layout == nil {
		return grid.Errorf(file, 0, "the file is empty")
	}
	run.Notices = append(run.Notices, t.table.Notices...)
	return err
}

// threadReader reads the functions or the loops of one thread, of which only two figures are kept.
type threadReader struct {
	record
	target         *schema.Run
	thread         schema.Thread
	coverage, time field
}

func (t *threadReader) readHeader(row grid.Row) error {
	l, err := t.oneRowHeader(t.file, row)
	if err != nil {
		return err
	}
	if l == nil || l.kind == Regions || row.Open {
		return grid.Errorf(t.file, row.Line,
			"the file is cut short, or this is not the header of lprof's functions or loops")
	}
	t.layout = l
	t.coverage = l.ownForm(coverageFigure)
	t.time = l.ownForm(timeFigure)
	return nil
}

func (t *threadReader) readRow(row grid.Row) error {
	err := t.check(row)
	if err != nil {
		return err
	}
	t.row = row
	for _, f := range [...]field{t.coverage, t.time} {
		err = t.parse(f)
		if err != nil {
			return err
		}
	}
	names := t.namesOf(t.peek(fModule), t.peek(fName))
	share := schema.Share{Coverage: t.values[t.coverage], Time: t.values[t.time]}
	if t.kind == Functions {
		function := schema.ThreadFunction{Names: names, Thread: t.thread, Share: share}
		t.target.ThreadFunctions = append(t.target.ThreadFunctions, function)
		return nil
	}
	id, err := t.integer(fLoopID, t.peek(fLoopID))
	if err != nil {
		return err
	}
	loop := schema.ThreadLoop{Names: names, LoopID: id, Thread: t.thread, Share: share}
	t.target.ThreadLoops = append(t.target.ThreadLoops, loop)
	return nil
}

// ownForm returns the form of a figure that counts a function with its loops,
// or a loop without nested ones.
func (l *layout) ownForm(of figure) field {
	if l.kind == Loops {
		return l.preferred(of.exclusive, of.plain)
	}
	return l.preferred(of.inclusive, of.plain)
}
