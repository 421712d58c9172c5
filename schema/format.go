package schema

// FormatTable is the table, in a stored database, whose one row holds its format version.
const FormatTable = "perfql_format"

// Format is the version of the stored layout that this program writes.
//
// A change to Tables needs a new version. A database is opened read-only by most
// commands, so the upgrade must work as a view of the old tables as well as in
// place; docs/developing.md has the steps. No older format exists.
const Format = 1
