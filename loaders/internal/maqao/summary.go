package maqao

func (r *reader) summaryAdvice(detailFolders) error { return nil }

func summaryReads(string, bool) bool { return false }
