package table

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func saved(t *testing.T, column Column) (cells []string) {
	t.Helper()
	var text strings.Builder
	if err := (&Table{Columns: []Column{column}}).WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(rows...)
}

func TestCSVNumbersReadBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []float64{math.NaN(), 0, 5e-324, 1234567, math.MaxFloat64, math.Inf(1), math.Inf(-1)}
	for range 500 {
		numbers = append(numbers, random.NormFloat64()*math.Pow10(random.IntN(50)-25))
	}
	cells := saved(t, Column{Name: "x", Numbers: numbers})
	if !slices.Equal(cells[:5], []string{"x", "", "0", "5e-324", "1234567"}) {
		t.Fatalf("starts with %q", cells[:5])
	}
	for i, want := range numbers[1:] {
		if got, err := strconv.ParseFloat(cells[i+2], 64); err != nil || got != want {
			t.Errorf("%v was written as %q", want, cells[i+2])
		}
	}
}

func TestCSVTextStaysText(t *testing.T) {
	got := saved(t, Column{Name: "=x", Text: []string{"=1+1", " @a", "\t-b", "+c", "a,\"b\"\nc", "", "a;=b", "θ"}})
	if want := []string{"\ufeff'=x", "'=1+1", "' @a", "'\t-b", "'+c", "a,\"b\"\nc", "", "a;=b", "θ"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintingAligns(t *testing.T) {
	got := (&Table{Columns: []Column{
		{Name: "method", Text: []string{"euler", "中点\n", "θ"}},
		{Name: "error", Numbers: []float64{10.98, 1.0 / 3, math.NaN()}},
		{Name: "energy", Numbers: []float64{1, 1.000000002, 1}},
	}}).String()
	want := `
method       error       energy
euler   10.9800000  1.000000000
中点     0.3333333  1.000000002
θ              nan  1.000000000`
	if "\n"+got != want {
		t.Errorf("got\n%s\nwant%s", got, want)
	}
}

func TestPrintingChoosesANotation(t *testing.T) {
	for want, numbers := range map[string][]float64{
		"0.0 0.3 20.0":     {math.Copysign(0, -1), 0.1 + 0.2, 20},
		"9.8e-01 -2.0e-15": {0.98, -2e-15},
		"123456789 -inf":   {123456789, math.Inf(-1)},
		"6.02e+23":         {6.02e23},
		"1 1":              {1, 1 + 1e-15},
	} {
		if got := strings.Join(strings.Fields((&Table{Columns: []Column{{Numbers: numbers}}}).String()), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPrintingLeavesOutALongMiddle(t *testing.T) {
	got := strings.Fields((&Table{Columns: []Column{{Name: "n", Numbers: Linspace(1, 100, 100)}}}).String())
	if want := "n 1 2 3 4 5 6 7 8 ⋮ 93 94 95 96 97 98 99 100 (100 rows)"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

func TestStatisticsSurviveHardCases(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"cancelling sum":    {Sum([]float64{1, 1e100, 1, -1e100}), 2},
		"a million tenths":  {Sum(slices.Repeat([]float64{0.1}, 1e6)), 1e5},
		"infinite sum":      {Sum([]float64{1, math.Inf(1), 1}), math.Inf(1)},
		"overflowing mean":  {Mean([]float64{1e308, 1e308}), 1e308},
		"equal values":      {StandardDeviation([]float64{0.1, 0.1, 0.1}), 0},
		"large offset":      {StandardDeviation([]float64{1e15 + 1, 1e15 + 2, 1e15 + 3}), 1},
		"tiny spread":       {StandardDeviation([]float64{-1e-200, 0, 1e-200}), 1e-200},
		"overflowing span":  {Linspace(-1e308, 1e308, 3)[1], 0},
		"exact end":         {Linspace(0.1, 0.7, 7)[6], 0.7},
		"exact power of 10": {Logspace(1e-40, 1e15, 56)[17], 1e-23},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
