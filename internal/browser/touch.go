package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Tap touches the first element of a CSS selector that is shown, as a finger does.
func (p *Page) Tap(selector string) {
	p.t.Helper()
	at := p.centre(selector)
	for _, params := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}},
		{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchTouchEvent, params)
			return err
		}))
	}
}

// centre scrolls to the first element of a CSS selector that is shown, and returns where its middle is.
func (p *Page) centre(selector string) [2]float64 {
	p.t.Helper()
	return Evaluate[[2]float64](p, `(element => {
		element.scrollIntoView({block: "center"});
		const box = element.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+shown(selector)+`[0])`)
}
