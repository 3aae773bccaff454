package portable

import (
	"encoding/binary"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var functions = map[string]struct{ ours, gos func(float64) float64 }{
	"exp": {Exp, math.Exp}, "log": {Log, math.Log}, "sinh": {Sinh, math.Sinh}, "cosh": {Cosh, math.Cosh}, "tanh": {Tanh, math.Tanh},
	"sin": {Sin, math.Sin}, "cos": {Cos, math.Cos}, "tan": {Tan, math.Tan},
	"asin": {Asin, math.Asin}, "acos": {Acos, math.Acos}, "atan": {Atan, math.Atan},
}

// The values were worked out to 200 bits, and rounded.
func TestKnownValues(t *testing.T) {
	for _, c := range []struct {
		name    string
		x, want float64
	}{
		{"exp", 1, 2.718281828459045},
		{"exp", 709.5, 1.3549863193146328e+308},
		{"exp", 709.78, 1.7928227943945155e+308},
		{"exp", -708.5, 2.006132305331306e-308},
		{"exp", -745, 5e-324},
		{"log", 10, 2.302585092994046},
		{"log", 5e-324, -744.4400719213812},
		{"log", 1e-310, -713.8013788281542},
		{"log", 1.7976931348623157e308, 709.782712893384},
		{"log", 1.0000000001, 1.000000082690371e-10},
		{"sin", math.Pi, 1.2246467991473532e-16},
		{"sin", 0.5235987755982988, 0.49999999999999994},
		{"sin", 1e22, -0.8522008497671888},
		{"sin", -1e300, 0.8178819121159085},
		{"cos", math.Pi / 2, 6.123233995736766e-17},
		{"cos", 1.0471975511965976, 0.5000000000000001},
		{"cos", 1e22, 0.523214785395139},
		{"cos", 1.7976931348623157e308, -0.9999876894265599},
		{"tan", 1, 1.5574077246549023},
		{"tan", math.Pi / 2, 1.633123935319537e+16},
		{"sinh", 1e-10, 1e-10},
		{"sinh", -710.4, -1.6663642832806496e+308},
		{"cosh", 710.4, 1.6663642832806496e+308},
		{"tanh", 1e-300, 1e-300},
		{"tanh", 1, 0.7615941559557649},
		{"atan", 1, 0.7853981633974483},
		{"atan", 1e300, 1.5707963267948966},
		{"atan", 5e-324, 5e-324},
		{"acos", -1, 3.141592653589793},
		{"acos", 0.9999999999, 1.4142136208911564e-05},
		{"exp", 709.79, math.Inf(1)},
		{"exp", -745.2, 0},
		{"sinh", -710.5, math.Inf(-1)},
	} {
		if got := functions[c.name].ours(c.x); got != c.want {
			t.Errorf("%s(%v) = %v, want %v", c.name, c.x, got, c.want)
		}
	}
}

func TestSpecialValuesAreGos(t *testing.T) {
	for name, f := range functions {
		for _, x := range []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN()} {
			got, want := f.ours(x), f.gos(x)
			if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%s(%v) = %v, want %v", name, x, got, want)
			}
		}
	}
}

func TestCloseToGos(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	check := func(name string, x, got, want float64) {
		if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-14*math.Abs(want) {
			t.Fatalf("%s(%v) = %v, want %v", name, x, got, want)
		}
	}
	for range 2000 {
		x, y := math.Ldexp(2*r.Float64()-1, r.IntN(20)-10), r.NormFloat64()
		for name, f := range functions {
			if name != "acos" || x < 0.9 { // Go's loses digits near 1.
				check(name, x, f.ours(x), f.gos(x))
			}
		}
		check("atan2", x, Atan2(y, x), math.Atan2(y, x))
		large := math.Ldexp(x, r.IntN(1000))
		sin, cos := Sincos(large)
		if wantSin, wantCos := math.Sincos(large); !(math.Hypot(sin-wantSin, cos-wantCos) < 1e-15) {
			t.Fatalf("Sincos(%v) = %v, %v, want %v, %v", large, sin, cos, wantSin, wantCos)
		}
	}
}

// To check other processors, run this with GODEBUG=cpu.fma=off, and with GOARCH=arm64 and -exec qemu-aarch64.
func TestBitsArePinned(t *testing.T) {
	r, hash := rand.New(rand.NewPCG(1, 2)), fnv.New64a()
	names := slices.Sorted(maps.Keys(functions))
	for i := range 20000 {
		x, y := math.Ldexp(float64(r.Int64()-1<<62), r.IntN(14)-66), float64(r.IntN(400)-200)/20
		if i%10 == 0 {
			x = math.Ldexp(x, r.IntN(2100)-1070)
		}
		results := []float64{Pow(x, y), LogBase(x, y), Atan2(y, x)}
		for _, name := range names {
			results = append(results, functions[name].ours(x))
		}
		// The bits of NaN do differ.
		if err := binary.Write(hash, binary.LittleEndian, slices.DeleteFunc(results, math.IsNaN)); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := hash.Sum64(), uint64(0x24327f0804d70239); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}
