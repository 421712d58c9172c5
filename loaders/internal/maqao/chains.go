package maqao

func (r *reader) callChains(detailFolders) error { return nil }

func chainReads(string, bool) bool { return false }

func chainPageReads(string, bool) bool { return false }
