package maqao

func (r *reader) activity(detailFolders) error { return nil }

func activityReads(string, bool) bool { return false }
