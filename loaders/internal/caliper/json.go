package caliper

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// cell is the JSON text of a value.
type cell string

func (c *cell) UnmarshalJSON(text []byte) error {
	*c = cell(text)
	return nil
}

func (c cell) isNull() bool { return c == "null" || c == "" }

// text returns a string without its quotes, and anything else as it is written.
func (c cell) text() string {
	var text string
	if c.isNull() || c[0] != '"' || json.Unmarshal([]byte(c), &text) != nil {
		return string(c)
	}
	return text
}

type splitColumn struct {
	IsValue bool   `json:"is_value"`
	Unit    string `json:"attribute.unit"`
}

type splitNode struct {
	Label  cell `json:"label"`
	Parent *int `json:"parent"`
}

// split is a json-split file. Its rows must be held, since what they mean comes after them.
type split struct {
	rows     [][]cell
	names    []string
	metadata []splitColumn
	nodes    []splitNode
}

func readJSON(p *profile, file io.Reader) error {
	decoder := json.NewDecoder(file)
	var s split
	if err := s.decode(decoder, p.globals); err != nil {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errCut
		}
		return fmt.Errorf("%s: after byte %d: %w", p.file, decoder.InputOffset(), err)
	}
	if err := s.addTo(p); err != nil {
		return fmt.Errorf("%s: %w", p.file, err)
	}
	return nil
}

func expect(decoder *json.Decoder, want json.Delim) error {
	token, err := decoder.Token()
	if err == nil && token != want {
		return fmt.Errorf("expected %s", want)
	}
	return err
}

func (s *split) decode(decoder *json.Decoder, globals map[string]global) error {
	if err := expect(decoder, '{'); err != nil {
		return err
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch key, _ := token.(string); key {
		case "data":
			err = s.decodeRows(decoder)
		case "columns":
			err = decoder.Decode(&s.names)
		case "column_metadata":
			err = decoder.Decode(&s.metadata)
		case "nodes":
			err = decoder.Decode(&s.nodes)
		default:
			var item cell
			err = decoder.Decode(&item)
			// Caliper's metadata is flat. Anything else could hide a secret from masking.
			if !item.isNull() && item[0] != '{' && item[0] != '[' {
				globals[key] = global{text: item.text()}
			}
		}
		if err != nil {
			return err
		}
	}
	if err := expect(decoder, '}'); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.Join(errors.New("something follows the profile"), err)
	}
	return nil
}

func (s *split) decodeRows(decoder *json.Decoder) error {
	if err := expect(decoder, '['); err != nil {
		return err
	}
	cells := 0
	for decoder.More() {
		var row []cell
		if err := decoder.Decode(&row); err != nil {
			return err
		}
		cells += len(row) + 1
		if cells > maxValues {
			return fmt.Errorf("there are more than %d cells", maxValues)
		}
		s.rows = append(s.rows, row)
	}
	return expect(decoder, ']')
}

func (s *split) addTo(p *profile) error {
	if len(s.names) != len(s.metadata) {
		return fmt.Errorf("there are %d columns, and metadata for %d", len(s.names), len(s.metadata))
	}
	columns := make([]*column, len(s.names))
	for i, name := range s.names {
		columns[i] = p.column(name, s.metadata[i].Unit)
	}
	var r record
	for number, row := range s.rows {
		r.reset()
		err := s.readRow(&r, row, columns)
		if err == nil {
			err = p.add(&r)
		}
		if err != nil {
			return fmt.Errorf("row %d of data: %w", number+1, err)
		}
	}
	return nil
}

func (s *split) readRow(r *record, row []cell, columns []*column) error {
	if len(row) != len(columns) {
		return fmt.Errorf("it has %d cells for %d columns", len(row), len(columns))
	}
	for i, c := range row {
		if c.isNull() {
			continue
		}
		texts, err := s.texts(c, s.metadata[i])
		if err != nil {
			return err
		}
		if s.names[i] == "path" {
			r.regions = append(r.regions, texts...)
			continue
		}
		for _, text := range texts {
			if err := r.set(s.names[i], columns[i], text); err != nil {
				return err
			}
		}
	}
	return nil
}

// texts returns a cell's value, or the labels from the root to the node that it refers to.
func (s *split) texts(c cell, column splitColumn) ([]string, error) {
	if column.IsValue {
		return []string{c.text()}, nil
	}
	index, err := strconv.Atoi(string(c))
	if err != nil {
		return nil, fmt.Errorf("%.40q is no number of a node", c)
	}
	var labels []string
	for at := &index; at != nil; at = s.nodes[*at].Parent {
		if *at < 0 || *at >= len(s.nodes) {
			return nil, fmt.Errorf("node %d is not defined", *at)
		}
		if len(labels) == maxDepth {
			return nil, fmt.Errorf("node %d is in a circle, or more than %d deep", index, maxDepth)
		}
		labels = append(labels, s.nodes[*at].Label.text())
	}
	slices.Reverse(labels)
	return labels, nil
}
