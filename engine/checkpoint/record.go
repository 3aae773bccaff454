package checkpoint

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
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
	fields *object
}

type file struct {
	// Shared is free for what one part of a model must tell another, such as how its bodies are numbered.
	Shared any

	restoring bool
	starting  bool
	err       error
	changes   []func()
	scratch   []byte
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
func (r *Record) Has(name string) bool { return r.fields.get(name) != nil }

// exchangeField exchanges a value through its JSON form, which is a J.
func exchangeField[T, J any](r *Record, name string, value *T, zero bool, encode func(T) J, decode func(J) (T, bool)) {
	if !r.restoring {
		if !zero {
			r.fields.set(name, encode(*value))
		}
		return
	}
	*value = *new(T)
	form, valid := r.fields.get(name).(J)
	if valid {
		*value, valid = decode(form)
	}
	r.Require(valid || !r.Has(name), name)
}

// Bool exchanges a boolean.
func (r *Record) Bool(name string, value *bool) {
	exchangeField(r, name, value, !*value, func(b bool) bool { return b }, func(b bool) (bool, bool) { return b, true })
}

// Count exchanges an integer that is not negative.
func (r *Record) Count(name string, value *int) {
	exchangeField(r, name, value, *value == 0,
		func(n int) json.Number { return json.Number(strconv.Itoa(n)) }, func(form json.Number) (int, bool) {
			n, err := strconv.Atoi(string(form))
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
func encodeNumber(x float64) any {
	if !numeric.Finite(x) {
		return fmt.Sprintf("%016x", math.Float64bits(x))
	}
	return json.Number(strconv.FormatFloat(x, 'g', -1, 64))
}

func decodeNumber(form any) (float64, bool) {
	if text, isText := form.(string); isText {
		bits, err := strconv.ParseUint(text, 16, 64)
		return math.Float64frombits(bits), err == nil
	}
	digits, _ := form.(json.Number)
	x, err := digits.Float64()
	return x, err == nil
}

// Vec exchanges a vector.
func (r *Record) Vec(name string, value *vec.Vec3) {
	zero := math.Float64bits(value.X)|math.Float64bits(value.Y)|math.Float64bits(value.Z) == 0
	encode := func(v vec.Vec3) []any { return []any{encodeNumber(v.X), encodeNumber(v.Y), encodeNumber(v.Z)} }
	exchangeField(r, name, value, zero, encode, func(form []any) (v vec.Vec3, valid bool) {
		valid = len(form) == 3
		for axis := 0; valid && axis < 3; axis++ {
			var x float64
			x, valid = decodeNumber(form[axis])
			v = v.With(axis, x)
		}
		return v, valid
	})
}

// Text exchanges a string, which need not be UTF-8.
func (r *Record) Text(name string, value *string) {
	if r.restoring && r.Has(name+"_bytes") || !r.restoring && !utf8.ValidString(*value) {
		raw := []byte(*value)
		r.Bytes(name+"_bytes", &raw)
		*value = string(raw)
		return
	}
	decode := func(s string) (string, bool) { return strings.Clone(s), true } // Else it would keep the whole file in memory.
	exchangeField(r, name, value, *value == "", func(s string) string { return s }, decode)
}

// Bytes exchanges raw bytes.
func (r *Record) Bytes(name string, value *[]byte) {
	exchangeField(r, name, value, len(*value) == 0, base64.StdEncoding.EncodeToString, func(form string) ([]byte, bool) {
		raw, err := base64.StdEncoding.DecodeString(form)
		return raw, err == nil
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
		return r.child(name, r.fields.get(name))
	}
	child := &Record{r.file, &object{}}
	r.fields.set(name, child.fields)
	return child
}

func (r *Record) child(name string, form any) *Record {
	text, valid := form.(objectText)
	r.Require(valid || form == nil, name)
	return &Record{r.file, &object{text: text}}
}

// Append adds a record to the list in a field. It is for saving.
func (r *Record) Append(name string) *Record {
	list, _ := r.fields.get(name).([]any)
	item := &Record{r.file, &object{}}
	r.fields.set(name, append(list, item.fields))
	return item
}

// AppendFilled is Append for a record that fill completes at once, which then takes far less memory.
func (r *Record) AppendFilled(name string, fill func(*Record)) {
	item := &Record{r.file, &object{}}
	fill(item)
	list, _ := r.fields.get(name).([]any)
	r.scratch = appendForm(r.scratch[:0], item.fields)
	r.fields.set(name, append(list, objectText(r.scratch)))
}

// Children is the list of records in a field: count new ones in saving, and in restoring as many as there are.
func (r *Record) Children(name string, count int) (items []*Record) {
	if !r.restoring {
		for range count {
			items = append(items, r.Append(name))
		}
		return items
	}
	list, valid := r.fields.get(name).([]any)
	r.Require(valid || !r.Has(name), name)
	for _, form := range list {
		items = append(items, r.child(name, form))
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
