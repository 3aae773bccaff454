package checkpoint

import (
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
