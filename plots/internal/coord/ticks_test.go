package coord

import (
	"strings"
	"testing"
)

func TestTickTexts(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		log       bool
		want      string
	}{
		{-1, 1, false, "−1.0 −0.5 0 0.5 1.0"},
		{10, 0, false, "0 2 4 6 8 10"},
		{1000, 1000.05, false, "1000.00 1000.01 1000.02 1000.03 1000.04 1000.05"},
		{1, 1.000001, false, "1.0000000 1.0000002 1.0000004 1.0000006 1.0000008 1.0000010"},
		{1.5e11, 1.52e11, false, "1.500×10¹¹ 1.505×10¹¹ 1.510×10¹¹ 1.515×10¹¹ 1.520×10¹¹"},
		{0, 4e-26, false, "0 1×10⁻²⁶ 2×10⁻²⁶ 3×10⁻²⁶ 4×10⁻²⁶"},
		{1e17, 1e17, false, "0.96×10¹⁷ 0.98×10¹⁷ 1.00×10¹⁷ 1.02×10¹⁷ 1.04×10¹⁷"},
		{1e-16, 1, true, "10⁻¹⁵ 10⁻¹⁰ 10⁻⁵ 10⁰"},
		{1e-3, 1, true, "10⁻³ 10⁻² 10⁻¹ 10⁰"},
		{2, 8, true, "2 3 4 5 6 7 8"},
		{20, 3000, true, "20 50 100 200 500 1000 2000"},
		{1e-9, 1e-8, true, "10⁻⁹ 2×10⁻⁹ 5×10⁻⁹ 10⁻⁸"},
	} {
		r := NewRange(c.log, Limits{c.low, c.high})
		a := r.Axis()
		a.To = 500
		var texts []string
		for _, tick := range Labelled(a.Ticks(100, func(string) float64 { return 0 })) {
			texts = append(texts, tick.Text)
		}
		if got := strings.Join(texts, " "); got != c.want {
			t.Errorf("from %g to %g: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}
