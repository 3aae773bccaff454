package quantity

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) Quantity {
	t.Helper()
	q, err := Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return q
}

// The factors are those of NIST Special Publication 811.
func TestUnitsAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct {
		want  float64
		unit  string
		texts []string
	}{
		{10, "m/s", []string{"36 km/h", "36km/hr", " 36  kmh ", "36 kilometres per hour", "10 m s^-1", "10 m·s⁻¹", "10 m s-1", "10 m.s-1", "1e3 cm / s"}},
		{9.8, "m/s^2", []string{"9.8 m/s²", "9.8 m/s/s", "9.8 m/s**2", "9.8 m/s2", "9.8 N/kg", "9.8 m s^(-2)", "9.8 m s^{-2}", "+9.8 ( m/s )/s"}},
		{2, "kg m^2/s^2", []string{"2 N*m", "2 N·m", "2 N-m", "2 J", "2 W s", "2 V C", "2 Pa m³", "2 A^2 Ω s", "2 F V²", "2 H A²", "2 T m² A"}},
		{4184, "m²/(s² K)", []string{"4184 J/(kg K)", "4.184 J/g/K", "1 kcal/(kg °C)", "4184 J kg⁻¹ K⁻¹", "4184 J/(kg deg C)"}},
		{3e-6, "m", []string{"3 µm", "3 \u03bcm", "3 um", "3 microns", "3 micrometers", "3e4 Å", "3×10⁻⁶ m", "3 x 10^-6 m", ".003 mm"}},
		{5, "s^-1", []string{"5 1/s", "5/s", "5 /s", "5 Hz", "5 Bq", "300 per min", "5 rad/s"}},
		{-math.Pi / 6, "rad", []string{"-30°", "−30 deg", "-30 degrees", "-1/12 turn", "-1800 arcmin"}},
		{math.Pi, "rad/s", []string{"30 rpm", "30 rev/min", "180 °/s"}},
		{1. / 60, "s", []string{"1/60 s", "1 / 60 seconds"}},
		{1e-6, "m³", []string{"1 cm³", "1 mL", "cm^3", "10^-6 m3"}},
		{1000, "kg/m³", []string{"1 g/cm³", "1 t/m3", "1 kg/l"}},
		{0.44704, "m/s", []string{"mph", "1 mile/hour", "1 mi/h"}},
		{3.6e6, "J", []string{"1 kWh", "1 kW h", "3.6 MJ"}},
		{1.602176634e-19, "J", []string{"1eV", "1e-9 GeV", "1000 meV"}},
		{4700, "ohm", []string{"4.7 kΩ", "4.7 k\u2126", "4.7 kohm"}},
		{101325, "Pa", []string{"1 atm", "1013.25 hPa", "1013.25 mbar"}},
		{0.05, "1", []string{"5 %", "50 mm/m", "0.05"}},
	} {
		for _, text := range c.texts {
			q := mustParse(t, text)
			if got, err := q.To(c.unit); err != nil || math.Abs(got[0]/c.want-1) > 1e-15 {
				t.Errorf("%q is %v %s, %v; want %g", text, got, c.unit, err, c.want)
			}
			if again := mustParse(t, q.String()); again.String() != q.String() || math.Abs(again.parts[0]/q.parts[0]-1) > 1e-11 {
				t.Errorf("%q prints as %q, which reads as %v", text, q, again)
			}
		}
	}
}

func TestPrefixesDoNotRound(t *testing.T) {
	for text, want := range map[string]float64{"9 ms": 0.009, "4.35 cm": 0.0435, "1.1 km": 1100, "7 kg": 7, "3 mm^2": 3e-6} {
		if got := mustParse(t, text).SI()[0]; got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
	for speed := 1.0; speed < 200; speed++ {
		q, _ := New("mph", speed)
		if got, _ := q.To("mph"); got[0] != speed {
			t.Errorf("%g mph is %v mph", speed, got)
		}
	}
}

func TestTextThatIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"20 °C": `"293.15 K"`, "20 degrees C": `"293.15 K"`, "20 Celsius": `"20 K" for a difference`, "32 degF": `"273.15 K"`,
		"1 J/kg K": "ambiguous", "1 kg/m*s": "ambiguous", "5 Nm": `"N m"`, "5 Kg": `"kg"`, "5 hz": `"Hz"`, "5 furlong": "sim.units",
		"1,5 m": "decimal point", "1 000 m": "one number", "5 ft 3 in": "one number", "1h30": "one number", "1m5cm": "one number",
		"1 m^0.5": "whole", "1 m^(1/2)": "whole", "1 m^100": "whole", "1 (m^99)^2": "-99 to 99", "1 Qm^20": "too large",
		"1 m/": "too soon", "1 (m": "too soon", "1 m)": `")"`, "1 m*": "too soon", "": "empty", "1e999 m": "finite", "1/0 m": "finite",
		"(1, 2, 3, 4) m": "two or three", "(1 m, 2 m)": "two or three", "5 1 m": "one number", "1.2.3 m": "one number",
		strings.Repeat("(", 1000): "at most",
	} {
		if q, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want an error with %s", text, q, err, want)
		}
	}
}

func TestHertzIsNotRadiansPerSecond(t *testing.T) {
	for text, unit := range map[string]string{"50 Hz": "rad/s", "30 rpm": "Hz"} {
		if _, err := mustParse(t, text).To(unit); err == nil || !strings.Contains(err.Error(), "2π") {
			t.Errorf("%s in %s: %v", text, unit, err)
		}
	}
}

func TestProductsPrintInSI(t *testing.T) {
	for _, c := range [][3]string{
		{"2 kg", "3 m/s²", "6 N"}, {"30 mph", "2 h", "96560.64 m"}, {"2 rad/s", "50 cm", "1 m/s"}, {"2 Hz", "3 m", "6 m/s"},
		{"2 rad/s", "3 s", "6 rad"}, {"2", "30 mph", "60 mph"}, {"1 kg", "1 m^-2 s^-1", "1 kg/(m²·s)"}, {"1 s^-1", "2 s^-1", "2 1/s²"},
		{"(1, 2) km/h", "2", "(2, 4, 0) km/h"}, {"2", "15°", "30°"}, {"2 A", "3 ohm", "6 V"},
	} {
		if got, err := mustParse(t, c[0]).Mul(mustParse(t, c[1])); err != nil || got.String() != c[2] {
			t.Errorf("%s × %s is %v, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

// Whatever is accepted must print, and come back from a checkpoint.
func TestRandomText(t *testing.T) {
	pieces := strings.Split("1|2.5|-|e|3| |m|k|s|Hz|°|C|deg|/|*|^|(|)|,|²|⁻|%|per |.|\xff|µ|10^", "|")
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		q, err := Parse(text)
		if err != nil {
			continue
		}
		accepted++
		restored, ok := q.Store().Restore()
		if !ok || !reflect.DeepEqual(restored.Store(), q.Store()) {
			t.Fatalf("%q is restored as %v", text, restored)
		}
		near := func(x, y float64) bool { return math.Abs(x-y) <= 1e-11*math.Abs(x) }
		if again := mustParse(t, q.String()); again.matches(q) != nil || !slices.EqualFunc(again.parts, q.parts, near) {
			t.Fatalf("%q prints as %q, which reads as %v", text, q, again)
		}
	}
	if accepted < 300 {
		t.Errorf("only %d texts were accepted", accepted)
	}
}
