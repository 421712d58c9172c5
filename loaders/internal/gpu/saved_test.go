package gpu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/perfql/perfql/internal/madeup"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		summary = "Time (%),Total Time (ns),Instances,Name\n"
		trace   = "Kernel_Name,Start_Timestamp,End_Timestamp\n"
		same    = "[k 0.003 s 2]"
	)
	semicolons := strings.ReplaceAll(summary, ",", ";")
	for name, c := range map[string]struct{ content, want string }{
		"decimal commas": {semicolons + "100,0;3000000,0;2,0;k\n", same},
		"tabs":           {"Kernel_Name\tx\tBeginNs\tEndNs\nk\t\t0\t1000000\nk\t\t0\t2000000\n", same},
		"header":         {" NAME ,Note,instances,TOTAL TIME (NS) ,time(%)\nk,x,2,3000000,100\n", same},
		"spaces":         {trace + "k\u00a0, 0 ,1000000\n \" k\" ,0,\u00a02000000\n", same},
		"empty cells":    {summary + ",,,\n\n100,3000000,2,k,\n", same},
		"title":          {"Monday, run 2\n,,,\n" + summary + "100,3000000,2,k\n", same},
		"whole numbers":  {trace + "k,0.0,1000000.0\nk,8819330200000001.0,8819330202000001.0\n", same},
		"closed end":     {summary + `100,3000000,2,"k"`, same},
		"open end":       {summary + `100,3000000,2,"`, "cut short"},
		"rounded":        {trace + "k,8.8193E+15,8.8193E+15\n", "a.csv:2: a spreadsheet rounded"},
		"thousands":      {semicolons + "100;3.000;2;k\n", "decimals or thousands"},
		"two marks":      {"Time (%);Total Time (us);Instances;Name\n100,0;3.000;2;k\n", "decimals or thousands"},
		"grouped count":  {semicolons + "100;3000000;2.000;k\n", "no count"},
		"extra value":    {summary + "100,3000000,2,k,int\n", "5 columns"},
	} {
		reports, err := load(t, madeup.Files{"a.csv": c.content})
		got := fmt.Sprint(err)
		if len(reports) == 1 {
			var kernels []string
			for _, f := range reports[0].Runs[0].Functions {
				kernels = append(kernels, fmt.Sprintf("%s %.9g s %d", f.Function, f.ThreadSum.V, f.Calls.V))
			}
			got = fmt.Sprint(kernels)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
