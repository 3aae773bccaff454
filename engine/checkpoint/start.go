package checkpoint

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/vec"
)

// Start describes how a run began, part by part. It is never restored, only compared, to find what a script has changed.
type Start struct {
	*file
	labels  []string
	parts   map[string]string // by label
	scratch bytes.Buffer
}

// A Change is a starting setting that differs from the saved one. Was and Now are empty if the values cannot be put briefly.
type Change struct{ Setting, Was, Now string }

// NewStart is an empty description.
func NewStart() *Start { return &Start{file: &file{starting: true}, parts: map[string]string{}} }

// Starting reports whether the record is part of a Start, and so wants the values with which the run began.
func (f *file) Starting() bool { return f.starting }

// Add describes a part. Its label and the names of its fields are stored, and shown to the user; either may be empty.
func (s *Start) Add(label string, describe func(*Record)) {
	r := s.newRecord()
	describe(r)
	s.scratch.Reset()
	r.writeJSON(&s.scratch)
	r.recycle()
	s.labels = append(s.labels, label)
	s.parts[label] = s.scratch.String()
}

// Inherited is the saved parts of a Start that differ from the script's, by label. A restored run still began with them.
type Inherited map[string]string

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
			fmt.Fprintf(packer, "%q%s\n", label, part)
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
		inherited[label] = strings.Clone(was)
		if was == "" {
			changes = append(changes, Change{Setting: label})
			continue
		}
		r.Require(isObject(was) && json.Valid([]byte(was)), name)
		if r.Err() != nil {
			return nil, nil
		}
		changes = appendChanges(changes, label, "", was, now)
	}
	return changes, inherited
}

func readStart(r *Record, name string) map[string]string {
	var packed []byte
	r.Bytes(name, &packed)
	var text strings.Builder
	_, err := io.Copy(&text, io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxBytes))
	r.Require(err == nil, name)
	parts := map[string]string{}
	for line := range strings.Lines(text.String()) {
		quoted, err := strconv.QuotedPrefix(line)
		r.Require(err == nil, name)
		label, _ := strconv.Unquote(quoted)
		parts[label] = strings.TrimSpace(line[len(quoted):])
	}
	return parts
}

// appendChanges compares two objects of a part. The names of their fields follow the prefix.
func appendChanges(changes []Change, label, prefix, savedObject, ownObject string) []Change {
	saved, own := Record{text: savedObject}, Record{text: ownObject}
	var names []string
	for _, object := range []string{savedObject, ownObject} {
		for m := range membersOf(object) {
			names = append(names, m.name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, now := saved.find(name).text, own.find(name).text
		if was == now {
			continue
		}
		if isObject(was) && isObject(now) {
			changes = appendChanges(changes, label, prefix+name+".", was, now)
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
func describeValue(text, other string) string {
	x, isNumber := decodeNumber(cmp.Or(text, other))
	v, isVec := decodeVec(cmp.Or(text, other))
	s, isString := unquote(cmp.Or(text, other))
	if text == "" {
		x = 0
		v = vec.Vec3{}
	}
	switch {
	case text == "true":
		return "true"
	case other == "true" && text == "":
		return "false"
	case isVec:
		return fmt.Sprintf("vec(%v, %v, %v)", v.X+0, v.Y+0, v.Z+0)
	case isNumber && (!isString || !numeric.Finite(x)):
		return fmt.Sprint(x + 0)
	case isString && text != "":
		return fmt.Sprintf("%.60q", s)
	}
	return ""
}
