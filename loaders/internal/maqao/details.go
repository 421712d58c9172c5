package maqao

// detailFolders is where the half of a report is that says why code is slow and who calls it.
type detailFolders struct {
	// runs has the folders of each of the report's runs, in their order. It is nil for pages alone.
	runs []runFiles
	// pages is the folder of pages whose runs are the report's. It has no entries if there is none.
	pages folder
}

// details adds the call chains, the analysis of loops, advice and activity to the runs that are read.
func (r *reader) details(in detailFolders) error {
	for _, read := range []func(detailFolders) error{r.callChains, r.loopAnalysis, r.summaryAdvice, r.activity} {
		if err := read(in); err != nil {
			return err
		}
	}
	return nil
}

// detailReads selects the files of an experiment's directory that details may open.
func detailReads(name string, isFolder bool) bool {
	return chainReads(name, isFolder) || summaryReads(name, isFolder) || activityReads(name, isFolder)
}

// detailPageReads is the same for the paths below a folder of pages.
func detailPageReads(name string, isFolder bool) bool {
	return chainPageReads(name, isFolder) || analysisPageReads(name, isFolder)
}
