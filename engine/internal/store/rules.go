package store

import (
	"database/sql/driver"
	"encoding/json"
	"path"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/internal/secret"
	"github.com/perfql/perfql/internal/symbol"
	"github.com/perfql/perfql/loaders"
	"github.com/perfql/perfql/schema"
)

// DefineRules lets SQL call the rules by which a load fills roles and keys, so that stored
// rows get the very same ones. No stored view calls them, since other clients lack them.
func (db *DB) DefineRules() error {
	if db.formats.hasRules {
		return nil
	}
	rules := map[string]duckdb.ScalarFunc{
		"_role_of":          textRule(3, func(a []string) string { return loaders.Role(a[0], a[1], a[2]) }),
		"_category_role_of": textRule(1, func(a []string) string { return loaders.CategoryRole(a[0]) }),
		"_code_keys_of":     textRule(1, func(a []string) string { return codeKeys(a[0]) }),
		"_setup_key_of": textRule(4, func(a []string) string {
			// A load masks first, and no key may give away a secret that an older one stored.
			return loaders.SetupKey(secret.Text(a[0]), secret.Command(a[1]), secret.Text(a[2]), a[3])
		}),
		"_family_of": textRule(2, func(a []string) string {
			family, _ := format1Version(a[0], a[1])
			return family
		}),
		"_version_of": &rule[int64]{arguments: 2, result: duckdb.TYPE_BIGINT, apply: func(a []string) int64 {
			_, version := format1Version(a[0], a[1])
			return int64(version)
		}},
	}
	for name, function := range rules {
		if err := duckdb.RegisterScalarUDF(db.conn, name, function); err != nil {
			return err
		}
	}
	db.formats.hasRules = true
	return nil
}

// codeKeys returns the keys of a run's functions. Both are JSON arrays.
func codeKeys(ofRun string) string {
	var functions []symbol.Function
	_ = json.Unmarshal([]byte(ofRun), &functions) // DuckDB wrote it, from columns of these types.
	keys := make([]string, len(functions))
	for i, identity := range symbol.Identify(functions, symbol.SourceNames) { // Format 1 has only MAQAO's reports.
		keys[i] = identity.Key
	}
	text, _ := json.Marshal(keys) // It cannot fail for texts.
	return string(text)
}

// format1Version reads a version from a report's name, which is all that format 1 has of it.
// A name such as gcc@12 that is also that of the report's folder or file is no version.
func format1Version(name, place string) (family string, version int) {
	if own := "/" + path.Base(name); strings.Contains(place+"/", own+"/") || strings.Contains(place, own+".") {
		return name, 1
	}
	return schema.SplitVersion(name)
}

// rule is a function of texts, in which NULL is empty. It remembers its answers, since rows repeat.
type rule[Result string | int64] struct {
	arguments int
	result    duckdb.Type
	apply     func(arguments []string) Result
	answers   sync.Map
}

func textRule(arguments int, apply func([]string) string) *rule[string] {
	return &rule[string]{arguments: arguments, result: duckdb.TYPE_VARCHAR, apply: apply}
}

// Config is part of duckdb.ScalarFunc.
func (r *rule[Result]) Config() duckdb.ScalarFuncConfig {
	text, _ := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR) // It fails only for nested types.
	result, _ := duckdb.NewTypeInfo(r.result)
	config := duckdb.ScalarFuncConfig{ResultTypeInfo: result, SpecialNullHandling: true}
	for range r.arguments {
		config.InputTypeInfos = append(config.InputTypeInfos, text)
	}
	return config
}

// Executor is part of duckdb.ScalarFunc.
func (r *rule[Result]) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		var texts [4]string
		for i, value := range values {
			texts[i], _ = value.(string)
		}
		answer, known := r.answers.Load(texts)
		if !known {
			answer = r.apply(texts[:r.arguments])
			r.answers.Store(texts, answer)
		}
		return answer, nil
	}}
}
