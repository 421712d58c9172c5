package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/perfql/perfql/internal/sqltext"
)

// emptyLike returns a query with a result's columns and no rows. A column of a type that no table
// can hold becomes text. Names that occur twice are numbered, as in any subquery.
func emptyLike(result *mapping.Result) string {
	var columns []string
	for i := range mapping.ColumnCount(result) {
		kind := cmp.Or(typeName(mapping.ColumnLogicalType(result, i)), "VARCHAR")
		columns = append(columns, "NULL::"+kind+" AS "+sqltext.QuoteName(mapping.ColumnName(result, i)))
	}
	return "FROM (SELECT " + strings.Join(columns, ", ") + ") LIMIT 0"
}

// plainTypes has the SQL name of each type that has no parts.
var plainTypes = map[duckdb.Type]string{
	duckdb.TYPE_BOOLEAN:      "BOOLEAN",
	duckdb.TYPE_SQLNULL:      "INTEGER",
	duckdb.TYPE_TINYINT:      "TINYINT",
	duckdb.TYPE_UTINYINT:     "UTINYINT",
	duckdb.TYPE_SMALLINT:     "SMALLINT",
	duckdb.TYPE_USMALLINT:    "USMALLINT",
	duckdb.TYPE_INTEGER:      "INTEGER",
	duckdb.TYPE_UINTEGER:     "UINTEGER",
	duckdb.TYPE_BIGINT:       "BIGINT",
	duckdb.TYPE_UBIGINT:      "UBIGINT",
	duckdb.TYPE_HUGEINT:      "HUGEINT",
	duckdb.TYPE_UHUGEINT:     "UHUGEINT",
	duckdb.TYPE_BIGNUM:       "BIGNUM",
	duckdb.TYPE_FLOAT:        "FLOAT",
	duckdb.TYPE_DOUBLE:       "DOUBLE",
	duckdb.TYPE_DATE:         "DATE",
	duckdb.TYPE_INTERVAL:     "INTERVAL",
	duckdb.TYPE_TIME:         "TIME",
	duckdb.TYPE_TIME_TZ:      "TIMETZ",
	mapping.TypeTimeNS:       "TIME_NS",
	duckdb.TYPE_TIMESTAMP:    "TIMESTAMP",
	duckdb.TYPE_TIMESTAMP_TZ: "TIMESTAMPTZ",
	duckdb.TYPE_TIMESTAMP_S:  "TIMESTAMP_S",
	duckdb.TYPE_TIMESTAMP_MS: "TIMESTAMP_MS",
	duckdb.TYPE_TIMESTAMP_NS: "TIMESTAMP_NS",
	duckdb.TYPE_VARCHAR:      "VARCHAR",
	duckdb.TYPE_BLOB:         "BLOB",
	duckdb.TYPE_BIT:          "BIT",
	duckdb.TYPE_UUID:         "UUID",
	duckdb.TYPE_GEOMETRY:     "GEOMETRY",
	duckdb.TYPE_VARIANT:      "VARIANT",
}

// typeName returns a type as SQL, or "" if it has a part that SQL cannot name. It frees t.
func typeName(t mapping.LogicalType) string {
	defer mapping.DestroyLogicalType(&t)
	if mapping.LogicalTypeGetAlias(t) == "JSON" {
		return "JSON"
	}
	var parts []string
	switch id := mapping.GetTypeId(t); id {
	case duckdb.TYPE_DECIMAL:
		return fmt.Sprintf("DECIMAL(%d, %d)", mapping.DecimalWidth(t), mapping.DecimalScale(t))
	case duckdb.TYPE_ENUM:
		for i := range mapping.EnumDictionarySize(t) {
			parts = append(parts, sqltext.Quote(mapping.EnumDictionaryValue(t, mapping.IdxT(i))))
		}
		return composite("ENUM(", parts, ")")
	case duckdb.TYPE_LIST:
		return composite("", []string{typeName(mapping.ListTypeChildType(t))}, "[]")
	case duckdb.TYPE_ARRAY:
		size := fmt.Sprintf("[%d]", mapping.ArrayTypeArraySize(t))
		return composite("", []string{typeName(mapping.ArrayTypeChildType(t))}, size)
	case duckdb.TYPE_MAP:
		parts = []string{typeName(mapping.MapTypeKeyType(t)), typeName(mapping.MapTypeValueType(t))}
		return composite("MAP(", parts, ")")
	case duckdb.TYPE_STRUCT:
		for i := range mapping.StructTypeChildCount(t) {
			parts = append(parts, member(mapping.StructTypeChildName(t, i), mapping.StructTypeChildType(t, i)))
		}
		return composite("STRUCT(", parts, ")")
	case duckdb.TYPE_UNION:
		for i := range mapping.UnionTypeMemberCount(t) {
			parts = append(parts, member(mapping.UnionTypeMemberName(t, i), mapping.UnionTypeMemberType(t, i)))
		}
		return composite("UNION(", parts, ")")
	default:
		return plainTypes[id]
	}
}

// member returns a field of a struct or a union as SQL, or "" if SQL cannot name it.
func member(name string, t mapping.LogicalType) string {
	kind := typeName(t)
	if name == "" || kind == "" {
		return ""
	}
	return sqltext.QuoteName(name) + " " + kind
}

// composite returns a type made of parts, or "" if SQL cannot name one of them.
func composite(before string, parts []string, after string) string {
	if len(parts) == 0 || slices.Contains(parts, "") {
		return ""
	}
	return before + strings.Join(parts, ", ") + after
}
