package checkpoint

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/vec"
)

// Record is a set of named fields. Its methods "exchange" a variable with a field: in saving they read the variable, and in
// restoring they write it, so that one function describes both. A field that is left out is zero.
// After a failure they go on harmlessly, and Err has the first.
//
// A restore must change nothing until all is known to be well, so it fills copies and leaves the rest to Later.
type Record struct {
	*file
	text    string // the JSON object that is being restored
	members []member
	// A list that is being saved has the JSON of its finished items here, each with its comma, and the others in members.
	finished *bytes.Buffer
}

type file struct {
	// Shared is free for what one part of a model must tell another, such as how its bodies are numbered.
	Shared any

	restoring bool
	starting  bool
	err       error
	changes   []func()
	spare     []*Record // that have been turned into text, to be used again
}

// Restoring reports whether the checkpoint is being read.
func (f *file) Restoring() bool { return f.restoring }

// Err is the first failure.
func (f *file) Err() error { return f.err }

// Fail notes a failure, unless err is nil.
func (f *file) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// Require fails a restore if a field does not hold what it could have been saved with.
func (f *file) Require(valid bool, name string) {
	if !valid && f.restoring && f.err == nil {
		f.err = damaged(fmt.Sprintf("its field %q holds something impossible", name))
	}
}

// Later keeps a change for Commit. It does nothing in saving.
func (f *file) Later(change func()) {
	if f.restoring {
		f.changes = append(f.changes, change)
	}
}

// Commit makes the changes in order, unless there has been a failure.
func (f *file) Commit() error {
	if f.err == nil {
		for _, change := range f.changes {
			change()
		}
	}
	return f.err
}

// Staged exchanges a copy of a variable, which a restore puts in its place Later.
func Staged[T any](r *Record, variable *T, exchange func(*T)) {
	value := *variable
	exchange(&value)
	r.Later(func() { *variable = value })
}

// Has reports whether a field is there.
func (r *Record) Has(name string) bool {
	m := r.find(name)
	return m.nested != nil || m.text != "" && m.text != "null"
}

// find gives the zero member for a field that is not there.
func (r *Record) find(name string) member {
	const maxScannedBytes = 128 // A shorter object is quicker to read again for each field than to index.
	if len(r.text) > maxScannedBytes {
		r.members = slices.Collect(membersOf(r.text))
		r.text = ""
	}
	for m := range membersOf(r.text) {
		if m.name == name {
			return m
		}
	}
	for _, m := range r.members {
		if m.name == name {
			return m
		}
	}
	return member{}
}

func (r *Record) set(field member) {
	r.members = append(slices.DeleteFunc(r.members, func(m member) bool { return m.name == field.name }), field)
}

// exchangeField exchanges a value through its JSON text.
func exchangeField[T any](r *Record, name string, value *T, zero bool, encode func(T) string, decode func(string) (T, bool)) {
	if !r.restoring {
		if !zero {
			r.set(member{name: name, text: encode(*value)})
		}
		return
	}
	*value = *new(T)
	if text := r.find(name).text; text != "" && text != "null" {
		var valid bool
		*value, valid = decode(text)
		r.Require(valid, name)
	}
}

// Bool exchanges a boolean.
func (r *Record) Bool(name string, value *bool) {
	exchangeField(r, name, value, !*value, strconv.FormatBool, func(text string) (bool, bool) {
		return text == "true", text == "true" || text == "false"
	})
}

// Count exchanges an integer that is not negative.
func (r *Record) Count(name string, value *int) {
	exchangeField(r, name, value, *value == 0, strconv.Itoa, func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return max(n, 0), err == nil && n >= 0
	})
}

// Seed exchanges a number of 64 bits as text, which no reader of JSON will round.
func (r *Record) Seed(name string, value *uint64) {
	var err error
	digits := strconv.FormatUint(*value, 10)
	r.Text(name, &digits)
	*value, err = strconv.ParseUint(digits, 10, 64)
	r.Require(err == nil, name)
}

// Stream exchanges the state of a random stream.
func (r *Record) Stream(name string, stream *rand.PCG) {
	state, err := stream.MarshalBinary()
	r.Fail(err)
	r.Bytes(name, &state)
	r.Require(stream.UnmarshalBinary(state) == nil, name)
}

// Number exchanges a number, to the last bit.
func (r *Record) Number(name string, value *float64) {
	exchangeField(r, name, value, math.Float64bits(*value) == 0, encodeNumber, decodeNumber)
}

// JSON has no NaN or infinity, so those are text that gives their bits.
func encodeNumber(x float64) string {
	if !numeric.Finite(x) {
		return fmt.Sprintf(`"%016x"`, math.Float64bits(x))
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func decodeNumber(text string) (float64, bool) {
	if digits, isString := unquote(text); isString {
		bits, err := strconv.ParseUint(digits, 16, 64)
		return math.Float64frombits(bits), err == nil
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// Vec exchanges a vector.
func (r *Record) Vec(name string, value *vec.Vec3) {
	zero := math.Float64bits(value.X)|math.Float64bits(value.Y)|math.Float64bits(value.Z) == 0
	exchangeField(r, name, value, zero, encodeVec, decodeVec)
}

func encodeVec(v vec.Vec3) string {
	return "[" + encodeNumber(v.X) + "," + encodeNumber(v.Y) + "," + encodeNumber(v.Z) + "]"
}

func decodeVec(text string) (v vec.Vec3, valid bool) {
	if !isList(text) {
		return v, false
	}
	axis := 0
	for item := range membersOf(text) {
		x, isNumber := decodeNumber(item.text)
		if !isNumber || axis == 3 {
			return v, false
		}
		v = v.With(axis, x)
		axis++
	}
	return v, axis == 3
}

// Text exchanges a string, which need not be UTF-8.
func (r *Record) Text(name string, value *string) {
	if r.restoring && r.Has(name+"_bytes") || !r.restoring && !utf8.ValidString(*value) {
		raw := []byte(*value)
		r.Bytes(name+"_bytes", &raw)
		*value = string(raw)
		return
	}
	exchangeField(r, name, value, *value == "", quote, func(text string) (string, bool) {
		s, isString := unquote(text)
		return strings.Clone(s), isString // Else it would keep the whole file in memory.
	})
}

// Bytes exchanges raw bytes.
func (r *Record) Bytes(name string, value *[]byte) {
	encode := func(raw []byte) string { return `"` + base64.StdEncoding.EncodeToString(raw) + `"` }
	exchangeField(r, name, value, len(*value) == 0, encode, func(text string) ([]byte, bool) {
		digits, isString := unquote(text)
		raw, err := base64.StdEncoding.DecodeString(digits)
		return raw, isString && err == nil
	})
}

// Series exchanges many numbers. A restore makes a new slice.
func (r *Record) Series(name string, values *[]float64) {
	const size = 8
	var raw []byte
	if !r.restoring {
		raw, _ = binary.Append(nil, binary.LittleEndian, *values) // numbers cannot be refused
	}
	r.Bytes(name, &raw)
	if r.restoring {
		*values = make([]float64, len(raw)/size)
		_, err := binary.Decode(raw, binary.LittleEndian, *values)
		r.Require(err == nil && len(raw)%size == 0, name)
	}
}

// Choice exchanges one of a few values by its name.
func Choice[T ~int | ~uint8](r *Record, name string, value *T, names ...string) {
	text := names[*value]
	r.Text(name, &text)
	index := slices.Index(names, text)
	r.Require(index >= 0, name)
	*value = T(max(index, 0))
}

// Child is the record in a field.
func (r *Record) Child(name string) *Record {
	if r.restoring {
		return r.child(name, r.find(name).text)
	}
	child := r.newRecord()
	r.set(member{name: name, nested: child})
	return child
}

func (r *Record) child(name, text string) *Record {
	if !isObject(text) {
		r.Require(text == "" || text == "null", name)
		text = ""
	}
	return &Record{file: r.file, text: text}
}

// Append adds a record to the list in a field, for saving. The earlier ones become text, and must not be used again.
func (r *Record) Append(name string) *Record {
	list := r.list(name)
	for _, item := range list.members {
		item.nested.writeJSON(list.finished)
		list.finished.WriteByte(',')
		item.nested.recycle()
	}
	list.members = list.members[:0]
	return list.addItem()
}

// AppendFilled is Append with a function that fills the record.
func (r *Record) AppendFilled(name string, fill func(*Record)) { fill(r.Append(name)) }

func (r *Record) list(name string) *Record {
	list := r.find(name).nested
	if list == nil {
		list = r.Child(name)
		list.finished = new(bytes.Buffer)
	}
	return list
}

func (r *Record) addItem() *Record {
	item := r.newRecord()
	r.members = append(r.members, member{nested: item})
	return item
}

func (f *file) newRecord() *Record {
	if len(f.spare) == 0 {
		return &Record{file: f}
	}
	r := f.spare[len(f.spare)-1]
	f.spare = f.spare[:len(f.spare)-1]
	return r
}

func (r *Record) recycle() {
	for _, m := range r.members {
		if m.nested != nil {
			m.nested.recycle()
		}
	}
	*r = Record{file: r.file, members: r.members[:0]}
	r.spare = append(r.spare, r)
}

// Children is the list of records in a field: count new ones in saving, and in restoring as many as there are.
func (r *Record) Children(name string, count int) (items []*Record) {
	if !r.restoring {
		for range count {
			items = append(items, r.list(name).addItem())
		}
		return items
	}
	list := r.find(name).text
	if !isList(list) {
		r.Require(!r.Has(name), name)
		return nil
	}
	for item := range membersOf(list) {
		items = append(items, r.child(name, item.text))
	}
	return items
}

// List exchanges a slice, with a record for each item. A restore makes a new slice.
func List[T any](r *Record, name string, items *[]T, exchange func(*Record, *T)) {
	records := r.Children(name, len(*items))
	if r.restoring {
		*items = make([]T, len(records))
	}
	for i, record := range records {
		exchange(record, &(*items)[i])
	}
}

// Optional exchanges what a pointer, which may be nil, points to. A restore makes a new variable.
func Optional[T any](r *Record, name string, pointer **T, exchange func(*Record, *T)) {
	if r.restoring {
		*pointer = nil
		if r.Has(name) {
			*pointer = new(T)
		}
	}
	if *pointer != nil {
		exchange(r.Child(name), *pointer)
	}
}

// Index refers to things by their place in a list, counted from 1, with 0 for nil.
type Index[T any] struct {
	Items  []*T
	places map[*T]int
}

// Place is the place of an item, or 0.
func (x *Index[T]) Place(item *T) int {
	if x.places == nil {
		x.places = make(map[*T]int, len(x.Items))
	}
	for i := len(x.places); i < len(x.Items); i++ {
		x.places[x.Items[i]] = i + 1
	}
	return x.places[item]
}

// Refer exchanges a reference. What is not in the list is saved as nil.
func (x *Index[T]) Refer(r *Record, name string, item **T) {
	if !r.restoring {
		r.Count(name, new(x.Place(*item)))
		return
	}
	var place int
	r.Count(name, &place)
	r.Require(place <= len(x.Items), name)
	*item = nil
	if place > 0 && place <= len(x.Items) {
		*item = x.Items[place-1]
	}
}
