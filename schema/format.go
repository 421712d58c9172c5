package schema

// FormatTable is the table, in a stored database, whose one row holds its format version.
const FormatTable = "perfql_format"

// Format is the version of the stored layout that this program writes. A column or a
// table that a released format lacks needs a higher one; docs/developing.md has the steps.
const Format = 2
