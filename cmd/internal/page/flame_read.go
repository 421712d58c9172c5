package page

import (
	"cmp"
	"database/sql"
	"fmt"

	"github.com/perfql/perfql/queries"
)

// flameProfiles returns the runs whose report and run a query gives, by their stored labels and without their paths.
func (b *builder) flameProfiles(ofRuns string) map[key]*profile {
	b.query("CREATE OR REPLACE TEMP TABLE _flamed AS " + ofRuns)
	profiles := map[key]*profile{}
	b.scan("flame-runs", func(rows *sql.Rows) error {
		var k key
		p := newProfile()
		err := rows.Scan(&k[0], &k[1], &p.unit, &p.cost, &p.measure, &p.sample, &p.seconds, &p.workers)
		profiles[k] = p
		return err
	})
	b.scan("flame-code", func(rows *sql.Rows) error {
		var k key
		var r codeRow
		err := rows.Scan(&k[0], &k[1], &r.kind, &r.module, &r.function, &r.shortName, &r.role, &r.codeKey,
			&r.location, &r.id, &r.parent, &r.pct, &r.isTrue, &r.isTrueIfCalled)
		if p := profiles[k]; p != nil {
			p.add(r)
		}
		return err
	})
	return profiles
}

// readPaths gives a profile its call paths. Each frame is kept as one number, and never as text.
func (b *builder) readPaths(k key, p *profile) {
	if len(p.frames) == 0 {
		return
	}
	b.scan("flame-paths", func(rows *sql.Rows) error {
		var frames []any // The driver gives a list in this form.
		var path callPath
		var pct float64
		if err := rows.Scan(&frames, &path.loop, &path.hasCallers, &pct); err != nil {
			return err
		}
		path.share = shareOf(pct)
		if !path.hasCallers {
			p.unknownCallers += path.share
		}
		path.functions = make([]codeID, len(frames))
		for i, frame := range frames {
			if number, isNumber := frame.(int64); isNumber {
				path.functions[i] = p.frames[number]
			}
		}
		p.paths = append(p.paths, path)
		return nil
	}, k[0], k[1])
}

// scan runs a file of queries/page, and hands over its rows one by one. After any error it does nothing.
func (b *builder) scan(name string, use func(*sql.Rows) error, args ...any) {
	if b.err != nil {
		return
	}
	rows, err := b.db.Query(b.ctx, queries.Internal("page/"+name), args...)
	if err != nil {
		b.err = err
		return
	}
	defer rows.Close()
	for b.err == nil && rows.Next() {
		b.err = use(rows)
	}
	b.err = cmp.Or(b.err, rows.Err())
}

// codeRow is a row of queries/page/flame-code.sql.
type codeRow struct {
	kind, module, function, shortName, role, codeKey, location string

	id                     int64
	parent                 sql.NullInt64
	pct                    float64
	isTrue, isTrueIfCalled bool
}

// add takes a row into the profile. The rows of functions must come first.
func (p *profile) add(r codeRow) {
	switch r.kind {
	case "function":
		function := p.function(r)
		if own := shareOf(r.pct); own > 0 {
			p.functions = append(p.functions, callPath{functions: []codeID{function}, share: own})
		}
	case "frame":
		p.frames[r.id] = p.function(r)
	case "loop":
		l := &loop{code: p.addPart("loop", r), function: p.owner(r), parent: r.parent, share: shareOf(r.pct)}
		p.loops = append(p.loops, l)
		p.loopsByID[loopKey{l.function, r.id}] = l
	case "region":
		steps := []codeID{p.addPart("region", r)}
		if function := p.owner(r); function != noCode {
			steps = []codeID{function, steps[0]}
		}
		if own := shareOf(r.pct); own > 0 {
			p.regions = append(p.regions, stack{steps: steps, share: own})
		}
	}
}

// function returns the code of a row's function, which it adds if that is new.
func (p *profile) function(r codeRow) codeID {
	identity := [3]string{r.module, r.function}
	if id, isKnown := p.known[identity]; isKnown {
		return id
	}
	c := code{
		name: cmp.Or(r.shortName, r.module, "unknown code"), whole: r.function, location: r.location, module: r.module,
		kind: r.role, match: cmp.Or(r.codeKey, ":"+r.shortName), isTrueIfCalled: r.isTrueIfCalled,
	}
	if !r.isTrue {
		c.library = p.intern([3]string{r.module, "", r.role}, libraryOf(c))
	}
	return p.intern(identity, c)
}

// owner returns the function of a loop or a region, or noCode if the report does not tell.
func (p *profile) owner(r codeRow) codeID {
	if r.function == "" {
		return noCode
	}
	r.location = ""
	return p.function(r)
}

// addPart adds a loop or a region, which has the role of its function.
func (p *profile) addPart(noun string, r codeRow) codeID {
	c := code{name: noun, location: r.location, module: r.module, kind: r.role}
	if noun == "loop" {
		c.name = fmt.Sprint("loop ", r.id)
	}
	if r.location != "" {
		c.name += " at " + r.location
	}
	if function := p.owner(r); function != noCode {
		c.kind = p.codes[function].kind
	}
	p.codes = append(p.codes, c)
	return codeID(len(p.codes) - 1)
}

// intern returns the code with an identity, which it adds if there is none.
func (p *profile) intern(identity [3]string, c code) codeID {
	if _, isKnown := p.known[identity]; !isKnown {
		p.known[identity] = codeID(len(p.codes))
		p.codes = append(p.codes, c)
	}
	return p.known[identity]
}
