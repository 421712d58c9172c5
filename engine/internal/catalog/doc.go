// Package catalog is the list of the stored reports, held in memory and indexed by name,
// family, place and content.
//
// A family is all versions of one report. Its first version has the family's name, and the
// later ones end in @2, @3 and so on. names.go turns what a user types into entries, and
// places.go tells what has become of the files that a report was read from.
package catalog
