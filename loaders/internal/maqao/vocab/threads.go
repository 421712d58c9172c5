package vocab

import (
	"github.com/perfql/perfql/loaders/internal/grid"
	"github.com/perfql/perfql/schema"
)

// ReadThread adds the rows of one thread's lprof file to run. There are
// thousands of these, so their rows are read as they come and their headers once.
func (r *Reader) ReadThread(run *schema.Run, thread schema.Thread, file, text string) error {
	rec := &record{Reader: r, file: file, notation: decimalPoint, table: &Table{}}
	var coverage, time field
	err := grid.Scan(file, text, ';', func(row grid.Row) (err error) {
		if rec.layout == nil {
			if rec.layout, err = r.oneRowHeader(file, row); err != nil {
				return err
			}
			if rec.layout == nil || rec.kind == Regions || row.Open {
				return grid.Errorf(file, row.Line, "the file is cut short, or this is not the header of lprof's functions or loops")
			}
			coverage, time = rec.ownForm(fCoverage), rec.ownForm(fTime)
			return nil
		}
		if err := rec.check(row); err != nil {
			return err
		}
		rec.row = row
		if err := rec.parse(coverage); err != nil {
			return err
		}
		if err := rec.parse(time); err != nil {
			return err
		}
		names := r.namesOf(rec.peek(fModule), rec.peek(fName))
		share := schema.Share{Coverage: rec.values[coverage], Time: rec.values[time]}
		if rec.kind == Functions {
			run.ThreadFunctions = append(run.ThreadFunctions, schema.ThreadFunction{Names: names, Thread: thread, Share: share})
			return nil
		}
		id, err := rec.integer(fLoopID, rec.peek(fLoopID))
		run.ThreadLoops = append(run.ThreadLoops, schema.ThreadLoop{Names: names, LoopID: id, Thread: thread, Share: share})
		return err
	})
	if err == nil && rec.layout == nil {
		return grid.Errorf(file, 0, "the file is empty")
	}
	run.Notices = append(run.Notices, rec.table.Notices...)
	return err
}

// ownForm returns the form of a figure that counts a function with its loops,
// or a loop without nested ones.
func (l *layout) ownForm(plain field) field {
	form := plain + 1
	if l.kind == Loops {
		form++
	}
	if l.has[form] {
		return form
	}
	return plain
}
