package vocab

// A field is what a column means, whatever its header calls it.
type field uint8

// The fields stand in groups, and the methods below tell a field's group by its position.
const (
	unknown field = iota

	// These are texts that identify code.
	fName // a function, or in a tree a loop too
	fSourceFunction
	fModule
	fSource
	fLevel
	fLoopID
	fExpertID // the bare "ID" of a loop in the expert summary
	fSymbol
	fOptions
	fAddress
	fInvoker
	fKind

	// These are texts that list a function's categories.
	fCategories     // with their names
	fCategoryValues // as bare numbers

	// These are numbers that identify code.
	fFunctionID
	fAncestor

	// These come from static analysis, so they hold for all runs.
	fVectorization
	fVectorLength
	fNoScalarInt
	fFPVectorized
	fFullyVectorized
	fStride0
	fStride1
	fStrideN
	fStrideUnknown
	fStrideIndirect
	fArrayAccess

	// These are measured in each run. See figure for the forms Inc and Exc.
	fCoverage
	fCoverageInc
	fCoverageExc
	fTime
	fTimeInc
	fTimeExc
	fMax // the time of the slowest thread
	fMaxInc
	fMaxExc
	fMin // the time of the fastest thread
	fMinInc
	fMinExc
	fAvg // the mean time over threads
	fAvgInc
	fAvgExc
	fCoverageDeviation
	fCoverageDeviationInc
	fCoverageDeviationExc
	fTimeDeviation
	fTimeDeviationInc
	fTimeDeviationExc
	fVagueTime // see Table.VagueTime
	fMaxPct    // the slowest thread's share of the wall time
	fThreads
	fGFlops
	fBalanced // the speed-up if the threads were balanced
	fEfficiency
	fPotential

	// These are measured in each run, and only OpenMP regions have them.
	fRequested
	fRegionTime
	fInstances
	fSync
	fWait
	fSyncSum // over threads
	fWaitSum
	fOverhead
	fLocalSpeedup
	fGlobalSpeedup

	fieldCount
)

func (f field) between(first, last field) bool { return first <= f && f <= last }

func (f field) isText() bool     { return f.between(fName, fCategoryValues) }
func (f field) isIdentity() bool { return f.between(fName, fKind) }
func (f field) isStatic() bool   { return f.between(fVectorization, fArrayAccess) }
func (f field) isMeasured() bool { return f.between(fCoverage, fGlobalSpeedup) }
func (f field) isCost() bool     { return f.between(fCoverage, fAvgExc) }
func (f field) isRegion() bool   { return f.between(fRequested, fGlobalSpeedup) }
func (f field) isPerRun() bool   { return f.isMeasured() || f == fCategories }

// isCount reports whether the field's values are whole numbers.
func (f field) isCount() bool {
	return f == fThreads || f == fRequested || f == fInstances || f == fAncestor || f == fFunctionID
}

// mayBeNegative reports whether a negative value is sound. MAQAO writes -1 for an id that it lacks.
func (f field) mayBeNegative() bool {
	return f == fFunctionID || f == fAncestor || f == fPotential
}

// isOptional reports whether a sound row of a page may end before the field.
func (f field) isOptional() bool {
	return !f.isMeasured() || f == fEfficiency || f == fPotential
}

// A figure is a measurement that MAQAO gives in up to three forms. The inclusive form counts the loops
// within the code and the exclusive form does not. The header of the plain form does not say.
type figure struct {
	plain, inclusive, exclusive field

	// plainMayNest is set if a loop's plain form counts nested loops in some of MAQAO's tables.
	plainMayNest bool
}

var (
	coverageFigure          = figure{fCoverage, fCoverageInc, fCoverageExc, true}
	timeFigure              = figure{fTime, fTimeInc, fTimeExc, true}
	maxThreadFigure         = figure{fMax, fMaxInc, fMaxExc, true}
	minThreadFigure         = figure{fMin, fMinInc, fMinExc, false}
	avgThreadFigure         = figure{fAvg, fAvgInc, fAvgExc, false}
	coverageDeviationFigure = figure{fCoverageDeviation, fCoverageDeviationInc, fCoverageDeviationExc, false}
	timeDeviationFigure     = figure{fTimeDeviation, fTimeDeviationInc, fTimeDeviationExc, false}
)
