package symbol

import "fmt"

// adoptOwnerless gives each body that names no function to the one that opens it or whose lines hold it. Any other
// is known by its place, since its number changes from build to build. Without a place there is only the number.
func adoptOwnerless(readings []*reading) {
	var named, bodies []*reading
	for _, r := range readings {
		if IsOwnerless(r.Name) {
			bodies = append(bodies, r)
		} else if r.name != unknownFunction {
			named = append(named, r)
		}
	}
	for _, body := range bodies {
		owner := opener(body, named)
		if owner == nil {
			owner = enclosing(body, named)
		}
		switch {
		case owner != nil:
			body.key = owner.key
			body.short = withoutSignature(owner.name)
		case body.File != "" && body.First > 0:
			body.key = fmt.Sprintf(".omp_outlined. at %s:%d", body.File, body.First)
		case body.File != "":
			body.key += " in " + body.File
		}
	}
}

func opener(body *reading, named []*reading) *reading {
	for _, r := range named {
		if body.Opener != "" && r.Name == body.Opener {
			return r
		}
	}
	return nil
}

// enclosing returns the one function whose lines hold the start of a body, or nil. Inlining stretches a function's
// lines over other functions, so one whose lines meet those of another shows nothing.
func enclosing(body *reading, named []*reading) *reading {
	meets := func(r *reading, first, last int64) bool {
		return r.File == body.File && r.First > 0 && r.First <= last && first <= max(r.First, r.Last)
	}
	var owner *reading
	for _, r := range named {
		if body.File == "" || !meets(r, body.First, body.First) {
			continue
		}
		owner = r
		for _, other := range named {
			if other.key != r.key && meets(other, r.First, max(r.First, r.Last)) {
				return nil
			}
		}
	}
	return owner
}
