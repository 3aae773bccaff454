package checkpoint

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/engine/internal/numeric"
)

// Start describes how a run began, part by part. It is never restored, only compared, to find what a script has changed.
type Start struct {
	*file
	labels []string
	parts  map[string]objectText // by label
}

// A Change is a starting setting that differs from the saved one. Was and Now are empty if the values cannot be put briefly.
type Change struct{ Setting, Was, Now string }

// NewStart is an empty description.
func NewStart() *Start { return &Start{file: &file{starting: true}, parts: map[string]objectText{}} }

// Starting reports whether the record is part of a Start, and so wants the values with which the run began.
func (f *file) Starting() bool { return f.starting }

// Add describes a part. Its label and the names of its fields are stored, and shown to the user; either may be empty.
func (s *Start) Add(label string, describe func(*Record)) {
	r := &Record{s.file, &object{}}
	describe(r)
	s.scratch = appendForm(s.scratch[:0], r.fields)
	s.labels = append(s.labels, label)
	s.parts[label] = objectText(s.scratch)
}

// Inherited is the saved parts of a Start that differ from the script's, by label. A restored run still began with them.
type Inherited map[string]objectText

// Save puts the description in a field, as compressed lines of a quoted label and an object.
func (s *Start) Save(r *Record, name string, inherited Inherited) {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed) // The level is valid, and a buffer cannot fail.
	for _, label := range s.labels {
		part, found := inherited[label]
		if !found {
			part = s.parts[label]
		}
		if part != "" {
			s.scratch = append(append(strconv.AppendQuote(s.scratch[:0], label), part...), '\n')
			_, _ = packer.Write(s.scratch)
		}
	}
	r.Fail(packer.Close())
	r.Bytes(name, new(packed.Bytes()))
}

// Compare finds how the description differs from the one in a field, if that is there. It passes over parts that only the saved one has.
func (s *Start) Compare(r *Record, name string) (changes []Change, inherited Inherited) {
	if !r.Has(name) {
		return nil, nil
	}
	saved := readStart(r, name)
	inherited = Inherited{}
	for _, label := range s.labels {
		was, now := saved[label], s.parts[label]
		if was == now {
			continue
		}
		inherited[label] = objectText(strings.Clone(string(was)))
		if was == "" {
			changes = append(changes, Change{Setting: label})
			continue
		}
		fields := parseObject([]byte(was))
		r.Require(fields != nil, name)
		if r.Err() != nil {
			return nil, nil
		}
		changes = appendChanges(changes, label, "", fields, parseObject([]byte(now)))
	}
	return changes, inherited
}

func readStart(r *Record, name string) map[string]objectText {
	var packed []byte
	r.Bytes(name, &packed)
	var text strings.Builder
	_, err := io.Copy(&text, io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxBytes))
	r.Require(err == nil, name)
	parts := map[string]objectText{}
	for line := range strings.Lines(text.String()) {
		quoted, err := strconv.QuotedPrefix(line)
		r.Require(err == nil, name)
		label, _ := strconv.Unquote(quoted)
		parts[label] = objectText(strings.TrimSpace(line[len(quoted):]))
	}
	return parts
}

// appendChanges compares two objects of a part. The names of their fields follow the prefix.
func appendChanges(changes []Change, label, prefix string, saved, own *object) []Change {
	var names []string
	for _, m := range slices.Concat(saved.members, own.members) {
		names = append(names, m.name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, now := saved.get(name), own.get(name)
		if bytes.Equal(appendForm(nil, was), appendForm(nil, now)) {
			continue
		}
		wasObject, nested := was.(objectText)
		if nowObject, alsoNested := now.(objectText); nested && alsoNested {
			changes = appendChanges(changes, label, prefix+name+".", parseObject([]byte(wasObject)), parseObject([]byte(nowObject)))
			continue
		}
		change := Change{Setting: prefix + name + label, Was: describeValue(was, now), Now: describeValue(now, was)}
		if name != "" && label != "" {
			change.Setting = prefix + name + " of " + label
		}
		if change.Was == "" || change.Now == "" {
			change = Change{Setting: change.Setting}
		} else if change.Was == change.Now { // 0 and -0
			continue
		}
		changes = append(changes, change)
	}
	return changes
}

// describeValue writes a value for a message, or gives "". A field that is left out is the zero of the other's type.
func describeValue(form, other any) string {
	if form == nil {
		switch other.(type) {
		case bool:
			return "false"
		case json.Number:
			return "0"
		case []any:
			return "vec(0, 0, 0)"
		}
	}
	if x, isNumber := decodeNumber(form); isNumber && (!numeric.Finite(x) || isJSONNumber(form)) {
		return fmt.Sprint(x + 0)
	}
	switch form := form.(type) {
	case bool:
		return strconv.FormatBool(form)
	case string:
		return fmt.Sprintf("%.60q", form)
	case []any:
		if len(form) == 3 && isJSONNumber(form[0]) {
			return fmt.Sprintf("vec(%s, %s, %s)", describeValue(form[0], nil), describeValue(form[1], nil), describeValue(form[2], nil))
		}
	}
	return ""
}

func isJSONNumber(form any) bool {
	_, is := form.(json.Number)
	return is
}
