package bulk_test

import (
	"database/sql/driver"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/perfql/perfql/engine/internal/bulk"
	"github.com/perfql/perfql/engine/internal/store"
	"github.com/perfql/perfql/schema"
)

// row has a field of every type that a column can have.
type row struct {
	ID            schema.Int
	Flag          bool
	Text          string
	RequiredText  string
	Double        schema.Float
	BigInt        schema.Int
	Time          time.Time
	Texts         schema.Map[string]
	RequiredTexts schema.Map[string]
	Doubles       schema.Map[float64]
	Words         []string
	Numbers       []int64
}

var rowTypes = []schema.Type{
	schema.BigInt, schema.Boolean, schema.Text, schema.Text, schema.Double, schema.BigInt, schema.Timestamp,
	schema.TextMap, schema.TextMap, schema.DoubleMap, schema.TextList, schema.BigIntList,
}

// createTable makes a table of rows, with the key of the table of notices, whose run may be NULL.
func createTable(t testing.TB, db *store.DB, name string) *schema.Table {
	t.Helper()
	table := &schema.Table{Name: name, Key: schema.Lookup("notices").Key}
	for i, columnType := range rowTypes {
		f := reflect.TypeFor[row]().Field(i)
		required := strings.HasPrefix(f.Name, "Required")
		column := schema.Column{Name: f.Name, Type: columnType, Offset: f.Offset, Required: required}
		table.Fields = append(table.Fields, column)
	}
	var columns []string
	for _, c := range table.Columns() {
		columns = append(columns, store.ColumnName(c)+" "+string(c.Type))
	}
	must(t, db.Exec(t.Context(), "CREATE OR REPLACE TABLE "+name+" ("+strings.Join(columns, ", ")+")"))
	return table
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), store.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	must(t, db.Attach(t.Context()))
	return db
}

func newWriter(t testing.TB, db *store.DB, table *schema.Table) *bulk.Writer {
	t.Helper()
	w, err := db.NewWriter(store.Local, table)
	must(t, err)
	return w
}

func newAppender(t testing.TB, db *store.DB, table string) *duckdb.Appender {
	t.Helper()
	var appender *duckdb.Appender
	must(t, db.WithDriver(func(conn *duckdb.Conn) error {
		var err error
		appender, err = duckdb.NewAppender(conn, store.Local, "main", table)
		return err
	}))
	return appender
}

func wantCount(t *testing.T, db *store.DB, source string, want int) {
	t.Helper()
	got, err := db.Count(t.Context(), source)
	if err != nil || got != want {
		t.Errorf("%s has %d rows, want %d (%v)", source, got, want, err)
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomText is often empty or near the longest that is inlined, and now and then longer than a block.
func randomText(random *rand.Rand) string {
	if random.IntN(3000) == 0 {
		return strings.Repeat("long", 10_000+random.IntN(20_000))
	}
	if random.IntN(4) == 0 {
		return pick(random, "", "a text that many rows have")
	}
	var text strings.Builder
	for range pick(random, 1, 4, 11, 12, 13, 60) {
		if random.IntN(20) == 0 {
			text.WriteString(pick(random, "é", "漢", "😀", "\x00", "\xff", "\xe6\xbc"))
		} else {
			text.WriteByte(byte('a' + random.IntN(26)))
		}
	}
	return text.String()
}

func randomDouble(random *rand.Rand) float64 {
	return pick(random, random.NormFloat64(), random.NormFloat64(), 0, math.NaN(), math.Inf(-1), math.MaxFloat64)
}

func randomMap[V string | float64](random *rand.Rand, value func(*rand.Rand) V) schema.Map[V] {
	var m schema.Map[V]
	for i := range pick(random, 0, 0, 1, 5) {
		m.Set(fmt.Sprint(9-i, randomText(random)), value(random))
	}
	return m
}

func randomList[V string | int64](random *rand.Rand, value func(*rand.Rand) V) (list []V) {
	for range pick(random, 0, 1, 7) {
		list = append(list, value(random))
	}
	return list
}

func randomRows(random *rand.Rand, firstID, count int) []row {
	rows := make([]row, count)
	for i := range rows {
		integer := pick(random, random.Int64(), 0, -1, math.MinInt64, math.MaxInt64)
		rows[i] = row{
			ID:            schema.Of(int64(firstID + i)),
			Flag:          pick(random, true, false),
			Text:          randomText(random),
			RequiredText:  randomText(random),
			Double:        schema.Float{V: randomDouble(random), Valid: pick(random, true, false)},
			BigInt:        schema.Int{V: integer, Valid: pick(random, true, false)},
			Time:          pick(random, time.Time{}, time.UnixMicro(random.Int64N(1<<52)-1<<50)),
			Texts:         randomMap(random, randomText),
			RequiredTexts: randomMap(random, randomText),
			Doubles:       randomMap(random, randomDouble),
			Words:         randomList(random, randomText),
			Numbers:       randomList(random, (*rand.Rand).Int64),
		}
	}
	return rows
}

// valid repairs text, which the driver's Appender would otherwise turn into NULL.
func valid(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func orNull(value driver.Value, isKnown bool) driver.Value {
	if !isKnown {
		return nil
	}
	return value
}

func driverMap[V string | float64](m schema.Map[V], repair func(V) V) duckdb.OrderedMap {
	var ordered duckdb.OrderedMap
	for _, entry := range m {
		ordered.Set(valid(entry.Key), repair(entry.Value))
	}
	return ordered
}

// appendByDriver stores what the schema says that the rows mean.
func appendByDriver(t testing.TB, appender *duckdb.Appender, key [3]string, rows []row) {
	t.Helper()
	for _, r := range rows {
		var words []string
		for _, word := range r.Words {
			words = append(words, valid(word))
		}
		err := appender.AppendRow(
			valid(key[0]), valid(key[1]), orNull(valid(key[2]), key[2] != ""),
			r.ID.V,
			r.Flag,
			orNull(valid(r.Text), r.Text != ""),
			valid(r.RequiredText),
			orNull(r.Double.V, r.Double.Valid),
			orNull(r.BigInt.V, r.BigInt.Valid),
			orNull(r.Time, !r.Time.IsZero()),
			orNull(driverMap(r.Texts, valid), len(r.Texts) > 0),
			driverMap(r.RequiredTexts, valid),
			orNull(driverMap(r.Doubles, func(v float64) float64 { return v }), len(r.Doubles) > 0),
			orNull(words, len(words) > 0),
			orNull(r.Numbers, len(r.Numbers) > 0),
		)
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestWriterAgreesWithTheDriver(t *testing.T) {
	const chunk = 2048
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			db := open(t)
			random := rand.New(rand.NewPCG(seed, 0))
			w := newWriter(t, db, createTable(t, db, "ours"))
			defer w.Close()
			createTable(t, db, "theirs")
			appender := newAppender(t, db, "theirs")
			total := 0
			for total < 10*chunk {
				toBorder := chunk - total%chunk
				rows := randomRows(random, total, pick(random, 0, 1, 65, toBorder-1, toBorder, toBorder+1, 2*chunk+3))
				key := [3]string{"a" + randomText(random), "r" + randomText(random), pick(random, "", "run")}
				must(t, w.Append(key, reflect.ValueOf(rows)))
				appendByDriver(t, appender, key, rows)
				total += len(rows)
				// Without a flush, the rows keep to the borders of the chunks.
				if seed%2 == 1 && random.IntN(4) == 0 {
					must(t, w.Flush())
				}
			}
			must(t, w.Flush())
			must(t, appender.Close())

			wantCount(t, db, "ours", total)
			wantCount(t, db, "(FROM ours EXCEPT ALL FROM theirs)", 0)
		})
	}
}

var someKey = [3]string{"app", "report", "run"}

func TestCloseAfterRollbackStoresNothing(t *testing.T) {
	db := open(t)
	table := createTable(t, db, "t")
	must(t, db.Exec(t.Context(), "BEGIN"))
	w := newWriter(t, db, table)
	must(t, w.Append(someKey, reflect.ValueOf(make([]row, 5000))))
	must(t, db.Exec(t.Context(), "ROLLBACK"))
	w.Close()
	wantCount(t, db, "t", 0)
}

func TestColumnsOfTheUserGetTheirDefaults(t *testing.T) {
	db := open(t)
	table := createTable(t, db, "t")
	must(t, db.Exec(t.Context(), "ALTER TABLE t ADD COLUMN mine INT DEFAULT 7"))
	w := newWriter(t, db, table)
	defer w.Close()
	must(t, w.Append(someKey, reflect.ValueOf(make([]row, 3))))
	must(t, w.Flush())
	wantCount(t, db, "t WHERE mine = 7", 3)
}

func TestMissingColumnOrTableIsAnError(t *testing.T) {
	db := open(t)
	table := createTable(t, db, "scratch")
	for _, c := range []struct{ change, want string }{
		{"ALTER TABLE scratch DROP COLUMN Flag", "Flag"},
		{"DROP TABLE scratch", "scratch"},
	} {
		must(t, db.Exec(t.Context(), c.change))
		_, err := db.NewWriter(store.Local, table)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("after %s: got %v", c.change, err)
		}
	}
}

// BenchmarkAppend appends 10,000 rows at a time.
func BenchmarkAppend(b *testing.B) {
	db := open(b)
	rows := randomRows(rand.New(rand.NewPCG(1, 0)), 0, 10_000)
	b.Run("Writer", func(b *testing.B) {
		w := newWriter(b, db, createTable(b, db, "t"))
		defer w.Close()
		for b.Loop() {
			must(b, w.Append(someKey, reflect.ValueOf(rows)))
			must(b, w.Flush())
		}
	})
	b.Run("Driver", func(b *testing.B) {
		createTable(b, db, "t")
		appender := newAppender(b, db, "t")
		defer appender.Close()
		for b.Loop() {
			appendByDriver(b, appender, someKey, rows)
			must(b, appender.Flush())
		}
	})
}
