package bindings

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

type tolerance struct {
	amount  float64
	percent bool
}

var toleranceType = declare.OneOf(
	declare.Map(declare.NonNegative, func(amount float64) (tolerance, error) { return tolerance{amount: amount}, nil }),
	declare.Map(declare.String, parsePercent),
).Described(`a number that is 0 or more, or a percentage such as "1%"`)

func parsePercent(text string) (tolerance, error) {
	digits, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	amount, ok := lua.ParseNumber(strings.TrimSpace(digits))
	if !isPercent || !ok || amount < 0 || !finite(amount) {
		return tolerance{}, declare.ErrMismatch
	}
	return tolerance{amount: amount, percent: true}, nil
}

// measure expresses an error in the tolerance's unit: as it is, or as a percentage of the wanted value's size.
func (t tolerance) measure(distance, size float64) float64 {
	if t.percent && distance != 0 {
		return 100 * (distance / size)
	}
	return distance
}

// plainList is a list of numbers. With two or three it stands for a vec, unless it is compared with an array.
type plainList []float64

var comparandType = declare.OneOf(
	declare.Loose(declare.AnyNumber),
	declare.Map(numberList, func(values []float64) (any, error) { return plainList(values), nil }),
	declare.Loose(anyVec), declare.Loose(arrayObject), declare.Loose(declare.Instance[complex128]("Complex")),
).Described("a number, a vec, an array or a complex number")

// resolveList turns a plainList into a vec or an array, to suit the other side.
func resolveList(value, other any) any {
	list, isList := value.(plainList)
	if !isList {
		return value
	}
	fitsVec := func(list plainList) bool { return len(list) == 2 || len(list) == 3 }
	_, besideVec := other.(vec.Vec3)
	otherList, _ := other.(plainList)
	if fitsVec(list) && (besideVec || fitsVec(otherList)) {
		padded := append(slices.Clone(list), 0)
		return vec.XYZ(padded[0], padded[1], padded[2])
	}
	return []float64(list)
}

// comparison is how far a result is from theory: for arrays, at the worst place.
type comparison struct {
	got, want      any
	distance, size float64 // |got − want| and |want|
	place          string
}

func (w *Workbench) compare(got, want any, margin tolerance) (comparison, error) {
	got, want = resolveList(got, want), resolveList(want, got)
	if values, isArray := got.([]float64); isArray {
		if x, isNumber := want.(float64); isNumber {
			want = slices.Repeat([]float64{x}, len(values))
		}
		if wanted, isArray := want.([]float64); isArray {
			return compareArrays(values, wanted, margin)
		}
	}
	c := comparison{got: got, want: want}
	gotVec, gotIsVec := got.(vec.Vec3)
	wantVec, wantIsVec := want.(vec.Vec3)
	gotNumber, gotIsNumber := asComplex(got)
	wantNumber, wantIsNumber := asComplex(want)
	switch {
	case gotIsVec && wantIsVec:
		c.distance, c.size = gotVec.Sub(wantVec).Len(), wantVec.Len()
	case gotIsNumber && wantIsNumber:
		c.distance, c.size = cmplx.Abs(gotNumber-wantNumber), cmplx.Abs(wantNumber)
	default:
		return c, declare.Errorf("cannot compare %s with %s; give two numbers or two vecs, or two arrays", w.describe(got), w.describe(want))
	}
	return c, nil
}

func asComplex(value any) (z complex128, ok bool) {
	if x, isReal := value.(float64); isReal {
		return complex(x, 0), true
	}
	z, ok = value.(complex128)
	return z, ok
}

func compareArrays(got, want []float64, margin tolerance) (comparison, error) {
	if len(got) != len(want) {
		return comparison{}, declare.Errorf("got and want differ in length: %d and %d", len(got), len(want))
	}
	if len(got) == 0 {
		return comparison{}, declare.Errorf("the array is empty, so there is nothing to check")
	}
	worst, furthest := 0, 0.0
	for i := 0; i < len(got) && !math.IsNaN(furthest); i++ {
		off := margin.measure(math.Abs(got[i]-want[i]), math.Abs(want[i]))
		if off > furthest || math.IsNaN(off) {
			worst, furthest = i, off
		}
	}
	return comparison{
		got: got[worst], want: want[worst], distance: math.Abs(got[worst] - want[worst]), size: math.Abs(want[worst]),
		place: fmt.Sprintf(" at [%d], the worst of %d", worst+1, len(got)),
	}, nil
}

// judge says whether a comparison passes, and how closely.
func (w *Workbench) judge(c comparison, margin tolerance) (passed bool, detail string) {
	off := margin.measure(c.distance, c.size)
	unit := ""
	if margin.percent {
		unit = "%"
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", off), 64) // so that 1050 is not written 1.05e+03
	distance := fmt.Sprintf("off by %.6g%s", rounded, unit)
	if !finite(c.distance) {
		distance = "not finite"
	} else if !finite(off) {
		distance = "a percentage of 0 leaves no room"
	}
	return off <= margin.amount, fmt.Sprintf(": got %s, want %s%s (%s, tolerance %.6g%s)",
		w.formatChecked(c.got), w.formatChecked(c.want), c.place, distance, margin.amount, unit)
}

// formatChecked shows a number to ten digits: the distance beside it tells the rest.
func (w *Workbench) formatChecked(value any) string {
	if x, ok := value.(float64); ok && finite(x) {
		return fmt.Sprintf("%.10g", x)
	}
	return w.registry.Format(nil, w.registry.Value(value))
}
