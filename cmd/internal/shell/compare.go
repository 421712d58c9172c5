package shell

import "context"

func (sh *Shell) compare(ctx context.Context, args []string) error {
	return sh.Compare(ctx, sh.loadOptions(), args, ".maxrows 0")
}
