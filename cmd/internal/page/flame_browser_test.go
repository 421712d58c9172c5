package page

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/perfql/perfql/internal/browser"
)

func wantShown(t *testing.T, p *browser.Page, selector string, parts ...string) {
	t.Helper()
	text := strings.Join(p.Texts(selector), "\n")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", selector, part, text)
		}
	}
}

// wantDrawn checks the part of the graph's width that the first frame of a name takes on the screen.
func wantDrawn(t *testing.T, p *browser.Page, name string, want float64) {
	t.Helper()
	got := browser.Evaluate[float64](p, `(e => e ? e.offsetWidth / e.parentElement.offsetWidth : 0)(
		document.querySelector('.frames [title^="`+name+`:"]'))`)
	if math.Abs(got-want) > 0.005 {
		t.Errorf("%s has %.3f of the width, want %v", name, got, want)
	}
}

func TestFlameInABrowser(t *testing.T) {
	long := "long_" + strings.Repeat("x", 150) + "needle" + strings.Repeat("y", 140)
	const hostile = "</script><!--<img src=x onerror=alert(1)>"
	b := flameBuilder(t,
		foldedInput(t, "first",
			"main;solve;fib;fib;fib 30\nmain;solve 20\nmain;"+long+" 25\nmain;evil 15\nmain;fib 10\n"),
		foldedInput(t, "second", "main;other 1\n"), foldedInput(t, "third", "main;other 1\n"))
	for _, table := range []string{"functions", "call_frames"} {
		b.query("UPDATE " + table + " SET short_name = 'evil', function = '" + hostile + "' || chr(27) || '...' " +
			"WHERE function = 'evil'")
	}
	html, err := Findings(t.Context(), b.db, Options{})
	if err != nil {
		t.Fatal(err)
	}
	p := browser.Open(t, html)
	drawn := func() int { return browser.Evaluate[int](p, `document.querySelectorAll(".frames:has(div)").length`) }
	if drawn() != 0 {
		t.Error("a graph is drawn before its view is shown")
	}
	p.Click(`#applications li[data-reports*="first"] a`)
	if drawn() != 1 {
		t.Fatalf("%d graphs are drawn for one view", drawn())
	}
	wantDrawn(t, p, "solve", 0.5)

	p.Click(".flame input")
	p.Type("FIB")
	wantShown(t, p, ".flame output", "4 frames match: 40% of the run")
	p.Type(strings.Repeat(kb.Backspace, 3) + "needle")
	wantShown(t, p, ".flame output", "1 frame matches: 25%")
	wantShown(t, p, ".frames .match", "long_")

	p.Type("\t" + kb.ArrowDown + kb.ArrowDown)
	wantShown(t, p, ".chosen", "solve", "50% of the run; 20% in itself")
	p.Type(kb.Enter)
	wantDrawn(t, p, "fib", 0.6)
	wantDrawn(t, p, "evil", 0)
	p.Type(kb.Escape + kb.ArrowRight)
	wantDrawn(t, p, "solve", 0.5)
	wantShown(t, p, ".chosen", long)
	p.Type("\t")
	if browser.Evaluate[bool](p, `!!document.activeElement.closest(".flame")`) {
		t.Error("the graph has a second stop for Tab")
	}

	p.Resize(390)
	p.Click(".frames .match")
	if overflows := p.Overflows(); len(overflows) > 0 {
		t.Errorf("these reach out of a narrow window: %q", overflows)
	}
	p.Click(".flame button")
	p.Tap(`.frames [title^="evil:"]`)
	wantDrawn(t, p, "evil", 1)
	wantShown(t, p, ".chosen", hostile+`\u001b...`, "the report cuts this name short")

	p.Click("#home")
	browser.Evaluate[bool](p, `dispatchEvent(new Event("beforeprint"))`)
	if drawn() != 3 {
		t.Errorf("%d of 3 graphs are drawn for printing", drawn())
	}
}

func TestFlameOfChangeInABrowser(t *testing.T) {
	b := flameBuilder(t,
		foldedInput(t, "old", "main;worse 100\nmain;better 400\nmain;steady 300\nmain;gone 200\n"),
		foldedInput(t, "new", "main;worse 1500\nmain;better 200\nmain;steady 300\n"))
	b.query("UPDATE runs SET unit = 'cycles', event = 'cycles'")
	html, err := write("Change", "flame", b.flameOfChange(flameKey(b, "old"), flameKey(b, "new")))
	if err != nil {
		t.Fatal(err)
	}
	p := browser.Open(t, []byte(strings.Replace(string(html), `class="flame"`, `class="view flame"`, 1)))
	signs := browser.Evaluate[[]string](p, `["worse", "better", "steady"].map(name =>
		getComputedStyle(document.querySelector('[title^="' + name + '"] span'), "::before").content)`)
	if !slices.Equal(signs, []string{`"▲ "`, `"▼ "`, "none"}) {
		t.Errorf("the signs are %q", signs)
	}
	wantShown(t, p, ".legend", "▲ More", "▼ Less", "Within noise")
	wantShown(t, p, ".lost", "200 cycles (20%) gone under main")
	p.Click(`[title^="worse"]`)
	wantShown(t, p, ".chosen", "75% (1,500 cycles) of the run; it was 10% (100 cycles): +1,400 cycles")
}
