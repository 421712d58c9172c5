package maqao

func (r *reader) loopAnalysis(detailFolders) error { return nil }

func analysisPageReads(string, bool) bool { return false }
