package maqao

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/perfql/perfql/schema"
)

// MAQAO's verdicts on a check.
const (
	verdictGood    = "good"
	verdictWarning = "warning"
	verdictBad     = "bad"
)

// summaryCheck is a check of the experiment or of the profile, whether it passed or not.
type summaryCheck struct {
	verdict     string // It is empty on a page that does not colour the check.
	score       schema.Float
	maxScore    schema.Float
	finding     string
	explanation string
}

// titleRule gives a title to each text that has a phrase, which is in lower case.
type titleRule struct{ phrase, title string }

// checkTitles knows each check by the words with which it fails. Its name would not do: pages lack it, and
// one name serves both for a low level of optimisation and for options that are unknown.
//
// Queries look for these titles, so they must not change.
var checkTitles = []titleRule{
	{"profile is too short", "too short"},
	{"low optimization level", "built without optimisation"},
	{"not optimized for the target processor", "not built for this processor"},
	{"options are not available", "compiler options unknown"},
	{"without compilation information", "built without debug information"},
	{"security settings", "profiling restricted"},
	{"lstopo was not found", "lstopo missing"},
	{`too much execution time spent in category "others"`, "much time uncategorised"},
	{"affinity stability is lower", "threads not pinned"},
	{"amount of threads are idle", "threads idle"},
	{"cpu activity is below", "cores idle"},
	{"do not use all threads", "functions on few threads"},
	{"loop profile is flat", "flat profile"},
	{"too little time of the experiment time spent in analyzed loops", "little time in loops"},
	{"too little time of the experiment time spent in analyzed innermost", "little time in innermost loops"},
	{"greater than cumulative innermost", "much time in outer loops"},
}

// explanationTitles is for checks whose finding says only what is right.
var explanationTitles = []titleRule{{"add -fno-omit-frame-pointer", "built without frame pointers"}}

// subjectTitles is for checks that use the same words whether they pass or fail.
var subjectTitles = []titleRule{
	{"blas1", "much time in BLAS 1"},
	{"blas2", "much time in BLAS 2"},
	{"libm", "much time in the math library"},
}

var issueTitles = []titleRule{
	{"too many paths", "too many paths"},
	{"several paths", "several paths"},
	{"presence of calls", "calls"},
	{"non innermost loop", "not innermost"},
	{"peel/tail loop", "peel or tail loop"},
	{"out of user code", "outside the user's code"},
	{"performed using fma", "little use of FMA"},
	{"scalar integer instructions", "scalar integer instructions"},
	{"expensive fp instructions", "expensive floating-point instructions"},
	{"gather/scatter", "gather or scatter"},
	{"expensive instructions", "expensive instructions"},
	{"single port", "single-port instructions"},
	{"non unit stride", "non-unit stride"},
	{"indirect access", "indirect access"},
	{"accessing the stack", "stack access"},
	{"unaligned", "unaligned vector access"},
	{"masked instructions", "masked instructions"},
	{"shorter than available vector length", "short vectors"},
}

// titleBy returns the title of the first rule that fits, or an empty string.
func titleBy(rules []titleRule, text string) string {
	text = strings.ToLower(text)
	for _, rule := range rules {
		if strings.Contains(text, rule.phrase) {
			return rule.title
		}
	}
	return ""
}

// openingWords is the title of a problem that no rule knows.
func openingWords(text string) string {
	const most = 8
	start, _, _ := strings.Cut(text, " (")
	start, _, _ = strings.Cut(start, ". ")
	words := strings.Fields(start)
	title := strings.Join(words[:min(len(words), most)], " ")
	return cmp.Or(strings.TrimRight(title, ".,:"), "unnamed problem")
}

// remedyStart matches the sentence with which a check's explanation turns to what to do.
var remedyStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\. )(Some hints|Rerun|Check|Add|Examine|If possible|For OpenMP|To have better|` +
		`Architecture specific options are needed|It could be more efficient)\b`)
})

// advice returns the check as a row, if it reports a problem.
func (c summaryCheck) advice() (advice schema.Advice, isProblem bool) {
	if c.verdict == verdictGood {
		return schema.Advice{}, false
	}
	title := cmp.Or(titleBy(checkTitles, c.finding), titleBy(explanationTitles, c.explanation))
	verdict := cmp.Or(c.verdict, c.verdictByScore(title != ""))
	if verdict == verdictGood {
		return schema.Advice{}, false
	}
	advice = schema.Advice{
		Source:   schema.ExperimentAdvice,
		Severity: schema.Medium,
		Title:    cmp.Or(title, titleBy(subjectTitles, c.finding), openingWords(c.finding)),
	}
	if verdict == verdictBad {
		advice.Severity = schema.High
	}
	explanation := c.explanation
	if at := remedyStart().FindStringSubmatchIndex(explanation); at != nil {
		advice.Remedy = explanation[at[2]:]
		explanation = explanation[:at[2]]
	}
	advice.Text = joinSentences(c.finding, explanation)
	return advice, true
}

// verdictByScore stands in for a verdict that the page does not give. A check may pass with a little less
// than its full score.
func (c summaryCheck) verdictByScore(hasWordsOfFailure bool) string {
	const passingShare = 0.9
	switch {
	case c.score.Valid && c.score.V == 0 && c.maxScore.V > 0:
		return verdictBad
	case hasWordsOfFailure || c.score.V < passingShare*c.maxScore.V:
		return verdictWarning
	}
	return verdictGood
}

// issueTag matches what an issue starts with, such as [SA] for static analysis.
var issueTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[[A-Z][A-Z/, ]*\] *`) })

// penaltyStarts has the ways in which an issue's last sentence, on its count and points, begins.
var penaltyStarts = []string{" This issue ", " The issue ", " There are ", " There is "}

// issueAdvice splits "[SA] problem - remedy. penalty" into a row without its loop. The severity stays
// unknown, since penalty points say nothing of time.
func issueAdvice(issue string) schema.Advice {
	issue = issue[len(issueTag().FindString(issue)):]
	penalty := ""
	for _, start := range penaltyStarts {
		if at := strings.LastIndex(issue, "."+start); at >= 0 {
			penalty = issue[at+len(". "):]
			issue = issue[:at+len(".")]
			break
		}
	}
	problem, remedy, _ := strings.Cut(issue, " - ")
	return schema.Advice{
		Source: schema.SummaryAdvice,
		Title:  cmp.Or(titleBy(issueTitles, problem), openingWords(problem)),
		Text:   joinSentences(problem, penalty),
		Remedy: remedy,
	}
}

func joinSentences(first, second string) string {
	return strings.TrimSpace(strings.TrimSuffix(first, ".") + ". " + second)
}
