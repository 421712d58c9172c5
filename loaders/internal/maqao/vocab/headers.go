package vocab

// A field is what a column means, whatever its header calls it.
type field uint8

const (
	unknown field = iota

	// Text.
	fName // a function, or in a tree a loop too
	fSourceFunction
	fModule
	fSource
	fLevel
	fLoopID
	fID // a loop's in the expert summary
	fSymbol
	fOptions
	fAddress
	fInvoker
	fKind
	fCategories
	fCats // categories as bare numbers

	// Numbers that hold for all runs.
	fFunctionID
	fAncestor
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

	// Numbers for each run. A plain figure may count nested loops or not; its
	// Inc and Exc forms follow it in that order, and say which.
	fCoverage
	fCoverageInc
	fCoverageExc
	fTime
	fTimeInc
	fTimeExc
	fMax
	fMaxInc
	fMaxExc
	fMin
	fMinInc
	fMinExc
	fAvg
	fAvgInc
	fAvgExc
	fCoverageDeviation
	fCoverageDeviationInc
	fCoverageDeviationExc
	fTimeDeviation
	fTimeDeviationInc
	fTimeDeviationExc
	fOldTime // "Time (s)": see settleOldTime
	fMaxPct
	fThreads
	fGFlops
	fBalanced
	fEfficiency
	fPotential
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

func (f field) isText() bool   { return f > unknown && f < fFunctionID }
func (f field) isStatic() bool { return f >= fVectorization && f <= fArrayAccess }
func (f field) isRegion() bool { return f >= fRequested }
func (f field) isPerRun() bool { return f >= fCoverage || f == fCategories }
func (f field) isCount() bool {
	return f == fThreads || f == fRequested || f == fInstances || f == fAncestor || f == fFunctionID
}

// term is a known header: its field, and the unit that it may carry.
type term struct {
	field field
	unit  string
}

// headers is MAQAO's vocabulary, in lower case, without run label or unit.
// A header that MAQAO adds or renames is one more line here.
var headers = map[string]term{
	// Pages and the text report.
	"name":                {fName, ""},
	"function":            {fName, ""},
	"source function":     {fSourceFunction, ""},
	"module":              {fModule, ""},
	"source location":     {fSource, ""},
	"source":              {fSource, ""},
	"level":               {fLevel, ""},
	"loop id":             {fLoopID, ""},
	"asm loop id":         {fLoopID, ""},
	"id":                  {fID, ""},
	"compilation options": {fOptions, ""},
	"categories":          {fCategories, ""},

	"coverage":                        {fCoverage, "%"},
	"cov":                             {fCoverage, "%"},
	"inclusive coverage":              {fCoverageInc, "%"},
	"exclusive coverage":              {fCoverageExc, "%"},
	"coverage excluding loops":        {fCoverageExc, "%"},
	"time":                            {fOldTime, "s"},
	"time w.r.t. wall time":           {fTime, "s"},
	"inclusive time w.r.t. wall time": {fTimeInc, "s"},
	"inc time w.r.t. wall time":       {fTimeInc, "s"},
	"exclusive time w.r.t. wall time": {fTimeExc, "s"},
	"max time over threads":           {fMax, "s"},
	"max inclusive time over threads": {fMaxInc, "s"},
	"max inc. time over threads":      {fMaxInc, "s"},
	"max exclusive time over threads": {fMaxExc, "s"},
	"max thread time / walltime":      {fMaxPct, "%"},
	"nb threads":                      {fThreads, ""},
	"deviation (coverage)":            {fCoverageDeviation, ""},
	"deviation (cov)":                 {fCoverageDeviation, ""},
	"deviation (walltime)":            {fTimeDeviation, ""},
	"deviation (time)":                {fTimeDeviation, ""},
	"deviation (tps)":                 {fTimeDeviation, ""},
	"gflops":                          {fGFlops, ""},
	"efficiency":                      {fEfficiency, ""},
	"potential speed-up":              {fPotential, "%"},

	"vectorization ratio":                {fVectorization, "%"},
	"vect. ratio":                        {fVectorization, "%"},
	"vector length use":                  {fVectorLength, "%"},
	"vectorization efficiency":           {fVectorLength, "%"},
	"speedup if no scalar integer":       {fNoScalarInt, ""},
	"cqa speedup if no scalar integer":   {fNoScalarInt, ""},
	"speedup if fp vectorized":           {fFPVectorized, ""},
	"speedup if fp arith vectorized":     {fFPVectorized, ""},
	"cqa speedup if fp arith vectorized": {fFPVectorized, ""},
	"speedup if fully vectorized":        {fFullyVectorized, ""},
	"cqa speedup if fully vectorized":    {fFullyVectorized, ""},
	"speedup if perfect load balancing":  {fBalanced, ""},
	"stride 0":                           {fStride0, ""},
	"stride 1":                           {fStride1, ""},
	"stride n":                           {fStrideN, ""},
	"stride unknown":                     {fStrideUnknown, ""},
	"stride indirect":                    {fStrideIndirect, ""},
	"array access efficiency":            {fArrayAccess, "%"},

	// lprof's CSV files.
	"function_id":        {fFunctionID, ""},
	"function_name":      {fName, ""},
	"label_name":         {fSymbol, ""},
	"loop_id":            {fLoopID, ""},
	"source_info":        {fSource, ""},
	"cats":               {fCats, ""},
	"nb_threads":         {fThreads, ""},
	"flops":              {fGFlops, ""},
	"time_p":             {fCoverage, ""},
	"inc_time_p":         {fCoverageInc, ""},
	"exc_time_p":         {fCoverageExc, ""},
	"time_s":             {fTime, ""},
	"inc_time_s":         {fTimeInc, ""},
	"exc_time_s":         {fTimeExc, ""},
	"time_s_max":         {fMax, ""},
	"inc_time_s_max":     {fMaxInc, ""},
	"exc_time_s_max":     {fMaxExc, ""},
	"time_s_min":         {fMin, ""},
	"inc_time_s_min":     {fMinInc, ""},
	"exc_time_s_min":     {fMinExc, ""},
	"time_s_avg":         {fAvg, ""},
	"inc_time_s_avg":     {fAvgInc, ""},
	"exc_time_s_avg":     {fAvgExc, ""},
	"cov_deviation":      {fCoverageDeviation, ""},
	"inc_cov_deviation":  {fCoverageDeviationInc, ""},
	"exc_cov_deviation":  {fCoverageDeviationExc, ""},
	"time_deviation":     {fTimeDeviation, ""},
	"inc_time_deviation": {fTimeDeviationInc, ""},
	"exc_time_deviation": {fTimeDeviationExc, ""},

	// OpenMP regions on a page.
	"start addr":                           {fAddress, ""},
	"function name":                        {fName, ""},
	"ancestor thread num":                  {fAncestor, ""},
	"invoker":                              {fInvoker, ""},
	"parallel or teams":                    {fKind, ""},
	"requested parallelism":                {fRequested, ""},
	"walltime sum":                         {fRegionTime, "s"},
	"nb instances":                         {fInstances, ""},
	"any sync average per thread time":     {fSync, "s"},
	"any wait average per thread time":     {fWait, "s"},
	"parallelism overhead":                 {fOverhead, "%"},
	"local speedup if perfectly balanced":  {fLocalSpeedup, ""},
	"global speedup if perfectly balanced": {fGlobalSpeedup, ""},

	// PrOMPT's par_regions.csv.
	"module_name_offset":    {fAddress, ""},
	"fct_name":              {fName, ""},
	"src_file_line":         {fSource, ""},
	"ancestor_thread_num":   {fAncestor, ""},
	"parallel_or_teams":     {fKind, ""},
	"requested_parallelism": {fRequested, ""},
	"time_sum":              {fRegionTime, ""},
	"nb_instances":          {fInstances, ""},
	"sync_time_sum":         {fSyncSum, ""},
	"wait_time_sum":         {fWaitSum, ""},
	"parallelism_overhead":  {fOverhead, ""},
}
