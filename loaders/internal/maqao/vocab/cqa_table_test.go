package vocab

import "testing"

func TestReadCQA(t *testing.T) {
	const header = "can be analyzed;cycles L1;cycles L1 if clean;cycles L1 if fully vectorized;packed ratio all\n"
	// A reader that knows the header goes straight to the last row, and must find what a new one finds.
	for _, earlier := range []string{"", header, "cycles L1 if clean;cycles L1\n"} {
		check := func(rows, expected string) {
			t.Helper()
			var r CQAReader
			_, _, _ = r.Read("earlier", []byte(earlier))
			l, hasRows, err := r.Read("f", []byte(header+rows))
			if err != nil {
				want(t, expected, err)
				return
			}
			want(t, expected, hasRows, l.SpeedupNoScalarInt, l.SpeedupFullyVectorized, l.Vectorization)
		}
		check("true;1;1;1;1\ntrue;8;2;0;50\n", "true 4 - 50")
		check("true;8;2;0;50\n;; ;\n\n", "true 4 - 50")
		check("true;8;2;0;50;\"two\nlines\"\n", "true 4 - 50")
		check("false;8;2;0;50\n", "true - - -")
		check("", "false - - -")
		check("true;1;1;1;1\ntrue;x;2;0;50\n", `f:3: column "cycles L1": "x" is not a number`)
		check("true;8", "f:2: the file is cut short in the middle of this row")
	}
}
