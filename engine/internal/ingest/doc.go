// Package ingest stores reports, and decides which stored report each one is a version of.
//
// Sources are read on all cores (pipeline.go) and stored in their order, whole reports to a
// transaction (batch.go). For each, lineage.go finds the stored reports that it continues, and
// decide.go says whether it is one of them, replaces one, or is added. The same content is
// never stored twice in a family, and only ever updates its own version.
//
// The reports of an export have no files to read. They are placed in families by the evidence
// that their rows carry (importhomes.go, importplan.go), and copied by SQL (import.go).
package ingest
