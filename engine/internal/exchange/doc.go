// Package exchange writes exports, and makes the tables of one readable again.
//
// An export is a folder with a Parquet or CSV file for each of perfql's tables,
// and a manifest that has the format, and each file's hash and number of rows (manifest.go).
//
// Export writes all files under other names first, and then puts them in place
// (export.go). Meanwhile the manifest says that the export is unfinished, so a
// kill never leaves a mix of old and new files that could be loaded. It replaces
// only files that are as an earlier export left them (folder.go).
//
// Stage copies an export's files to a temporary folder, checks them against the
// manifest, and returns SQL for each table (stage.go). Which reports are then
// stored, and under what names, is for package ingest to decide.
//
// In both directions, free text is masked again, since an older perfql may have stored secrets (mask.go).
package exchange
