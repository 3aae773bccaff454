package vec

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"
)

func TestIdentities(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() Vec3 { return XYZ(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()) }
	for range 200 {
		a, b, c, angle := draw(), draw(), draw(), random.Float64()*6-3
		for name, off := range map[string]float64{
			"a × (b × c) = b(a·c) − c(a·b)": a.Cross(b.Cross(c)).Sub(b.Scale(a.Dot(c)).AddScaled(-a.Dot(b), c)).Len(),
			"rotation keeps a·b":            a.Rotate(angle, c).Dot(b.Rotate(angle, c)) - a.Dot(b),
			"rotation is anticlockwise":     XY(2, 0).Rotate(angle, XYZ(0, 0, 5)).Sub(Polar(2, angle)).Len(),
			"Angle undoes Polar":            Polar(3, angle).Angle() - angle,
			"min + max = a + b":             a.Min(b).Add(a.Max(b)).Sub(a.Add(b)).Len(),
			"|a| = max(a, −a)":              a.Abs().Sub(a.Max(a.Neg())).Len(),
			"With sets what At reads":       a.With(0, b.At(0)).With(1, b.At(1)).With(2, b.At(2)).Sub(b).Len(),
			"Limit only shortens":           a.Limit(1).Len() - min(a.Len(), 1),
		} {
			if !(math.Abs(off) < 1e-13) {
				t.Fatalf("%s is off by %g for %v, %v, %v, %g", name, off, a, b, c, angle)
			}
		}
	}
}

func TestLengthAtEveryScale(t *testing.T) {
	for _, scale := range []float64{1e-300, 1e-160, 1, 1e160, 1e300} {
		v := XYZ(2, 3, 6).Scale(scale)
		if !(math.Abs(v.Len()/scale-7) < 1e-14 && math.Abs(v.Unit().Len()-1) < 1e-15) {
			t.Errorf("%v has length %g and direction %v", v, v.Len(), v.Unit())
		}
	}
	for _, x := range []float64{math.SmallestNonzeroFloat64, math.MaxFloat64} {
		if got := XYZ(x, x, x).Unit(); !(math.Abs(got.X-math.Sqrt(1./3)) < 1e-15) {
			t.Errorf("the direction of three times %g is %v", x, got)
		}
	}
	if got := (Vec3{}).Unit(); got != (Vec3{}) {
		t.Errorf("the direction of zero is %v", got)
	}
}

func TestFiniteAndString(t *testing.T) {
	if !XY(math.MaxFloat64, math.MaxFloat64).Finite() || XY(0, math.Inf(-1)).Finite() || XYZ(0, 0, math.NaN()).Finite() {
		t.Error("Finite is wrong")
	}
	if got := XYZ(0, math.Inf(-1), math.NaN()).Neg().String(); got != "vec(0, inf, nan)" {
		t.Error(got)
	}
}

// To check another processor, run this with GOARCH=arm64 and -exec qemu-aarch64.
func TestBitsArePinned(t *testing.T) {
	random, hash := rand.New(rand.NewPCG(1, 2)), fnv.New64a()
	number := func() float64 { return float64(random.IntN(2e6)-1e6) / 1e5 }
	draw := func() Vec3 { return XYZ(number(), number(), number()) }
	for range 1000 {
		a, b, s := draw(), draw(), number()
		if got := a.Cross(a.Scale(-2)).Unit(); got != (Vec3{}) {
			t.Fatalf("the cross product of %v and a parallel vector has direction %v", a, got)
		}
		turn := Turn(a).Then(Turn(b))
		m := turn.Matrix()
		axis, angle := turn.AxisAngle()
		results := []Vec3{
			a.Scale(s).Add(b), a.AddScaled(s, b), a.Cross(b), a.Unit(), a.Limit(1), a.Rotate(s, b), Polar(s, a.X).Sub(b),
			{a.Dot(b), a.Len(), a.Scale(1e200).Len()}, {a.Angle(), angle, 0}, axis, m.Apply(a), m.Unapply(a), m.Stretch(b).Y,
		}
		if err := binary.Write(hash, binary.LittleEndian, results); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := hash.Sum64(), uint64(0x8615d18bfd382352); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}
