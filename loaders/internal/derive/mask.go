package derive

import (
	"path"
	"strconv"

	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/schema"
)

// maskLabels comes before labels are made unique, since masking can make two alike.
func maskLabels(runs []*schema.Run) {
	for _, run := range runs {
		run.Label = secret.Text(run.Label)
	}
}

// programName masks before it drops the folders, which may be what gives a secret away.
func programName(executable string) string { return path.Base(secret.Text(executable)) }

// maskSecrets masks all the free text of a report, whatever its format. It comes
// last, so that runs that differ only in a secret are not taken for repeats.
func maskSecrets(report *schema.Report) {
	masked := maskedTexts{}
	maskNotices(report.Notices)
	for _, run := range report.Runs {
		maskProgram(run)
		run.App = secret.Text(run.App)
		maskFacts(&run.Facts)
		maskNotices(run.Notices)
		for i := range run.Metrics {
			maskMetric(&run.Metrics[i], masked)
		}
		for i := range run.Functions {
			f := &run.Functions[i]
			f.CompilerOptions = masked.of(f.CompilerOptions)
			maskCells(f.Extra)
		}
		for i := range run.Loops {
			maskCells(run.Loops[i].Extra)
		}
		for i := range run.Regions {
			maskCells(run.Regions[i].Extra)
		}
		for i := range run.Advice {
			advice := &run.Advice[i]
			for _, text := range []*string{&advice.Module, &advice.Title, &advice.Text, &advice.Remedy} {
				*text = masked.of(*text)
			}
		}
	}
}

// maskProgram gives the executable's module its masked name.
func maskProgram(run *schema.Run) {
	name := path.Base(run.Executable)
	masked := programName(run.Executable)
	RenameModule(run, name, masked)
}

// maskMetric masks a number too, since a password may be all digits.
func maskMetric(metric *schema.Metric, texts maskedTexts) {
	metric.Text = texts.field(metric.Metric, metric.Text)
	if !metric.Value.Valid {
		return
	}
	number := strconv.FormatFloat(metric.Value.V, 'f', -1, 64)
	if masked := texts.field(metric.Metric, number); masked != number {
		metric.Value.V = 0
		metric.Value.Valid = false
		metric.Text = masked
	}
}

func maskFacts(f *schema.Facts) {
	f.Command = secret.Command(f.Command)
	f.MPICommand = secret.Command(f.MPICommand)
	for _, text := range []*string{&f.Experiment, &f.Executable, &f.Dataset, &f.Comments} {
		*text = secret.Text(*text)
	}
	for i, e := range f.Env {
		f.Env[i].Value = secret.Variable(e.Key, e.Value)
	}
}

func maskNotices(notices []schema.Notice) {
	for i := range notices {
		notices[i].Message = secret.Text(notices[i].Message)
	}
}

func maskCells(cells schema.Map[string]) {
	for i, e := range cells {
		cells[i].Value = secret.Cell(e.Key, e.Value)
	}
}

// maskedTexts remembers what it has masked. Compiler flags, advice and some metrics are long, and
// thousands of rows share them.
type maskedTexts map[namedText]string

type namedText struct{ name, text string }

func (m maskedTexts) of(text string) string { return m.field("", text) }

// field masks a text that is stored under a name.
func (m maskedTexts) field(name, text string) string {
	if text == "" {
		return ""
	}
	key := namedText{name, text}
	masked, ok := m[key]
	if !ok {
		masked = secret.Field(name, text)
		m[key] = masked
	}
	return masked
}
