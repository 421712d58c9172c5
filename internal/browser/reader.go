package browser

import (
	"context"
	"strconv"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// watchForFaults has the page's errors, and what its policy refuses, collected in the variable faults.
func (p *Page) watchForFaults() {
	p.t.Helper()
	const script = `var faults = [];
		addEventListener("error", event => faults.push(event.message));
		addEventListener("securitypolicyviolation", event => faults.push("refused: " + event.blockedURI));`
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument,
			page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
		return err
	}))
}

// do acts, and waits until the page has drawn what follows.
func (p *Page) do(action chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, action))
	const twoFrames = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`
	_, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](twoFrames, chromedp.EvalAwaitPromise))
	p.must(err)
}

// Resize sets the width of the window in pixels.
func (p *Page) Resize(width int64) {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(width, 900))
}

// Click presses the mouse on the first element of a CSS selector that is shown.
func (p *Page) Click(selector string) {
	p.t.Helper()
	at := p.centre(selector)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// Type presses keys, such as "\t" or kb.ArrowRight, wherever the focus is.
func (p *Page) Type(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// Texts returns the text that a reader sees in each element of a CSS selector that is shown.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Evaluate[[]string](p, shown(selector)+`.map(e => (e.innerText ?? e.textContent).replaceAll("\u00a0", " "))`)
}

// Text returns all the text that a reader sees.
func (p *Page) Text() string {
	p.t.Helper()
	return p.Texts("body")[0]
}

// Overflows returns the start of each element that is shown and reaches out of the window, or cuts a number.
func (p *Page) Overflows() []string {
	p.t.Helper()
	return Evaluate[[]string](p, shown("body *")+`
		.filter(e => !e.closest("svg *") && e.getBoundingClientRect().right > innerWidth + 0.5
			|| e.matches("td") && e.scrollWidth > e.clientWidth + 1)
		.map(e => e.outerHTML.slice(0, 120))`)
}

// shown returns an expression for the elements of a selector that are shown.
func shown(selector string) string {
	return `[...document.querySelectorAll(` + strconv.Quote(selector) + `)]
		.filter(e => e.checkVisibility() && !e.closest("[hidden]"))`
}

// Emulate shows the page for a medium, screen or print, and in the scheme light or dark.
func (p *Page) Emulate(medium, scheme string) {
	p.t.Helper()
	params := emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, params)
		return err
	}))
}
