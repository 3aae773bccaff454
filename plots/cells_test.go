package plots

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/theme"
)

func TestCellsAreSharpSquaresWithTheFirstRowOnTop(t *testing.T) {
	red, blue := theme.RGB(0xff0000), theme.RGB(0x0000ff)
	for name, test := range map[string]struct {
		rows    [][]float64
		palette Palette
	}{
		"swatches": {[][]float64{{-1, 1}, {1, 1}}, Palette{Swatches: []Swatch{{Value: -1, Color: red}, {Value: 1, Color: blue}}}},
		"rgb":      {[][]float64{{0xff0000, 0xff}, {0xff, 0xff}}, Palette{RGB: true}},
	} {
		f := New(Options{Equal: true, Width: 300, Height: 200})
		if err := f.Cells(test.rows, CellOptions{X: Limits{Min: 0.5, Max: 2.5}, Y: Limits{Min: 0.5, Max: 2.5},
			Palette: test.palette}); err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if notes, err := f.Encode(&file, PNG); err != nil || notes != nil {
			t.Fatal(notes, err)
		}
		picture, _ := png.Decode(&file)
		counts, middles := map[color.NRGBA]float64{}, map[color.NRGBA]geom.Point{}
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				c := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
				if c.G == 0 && c.R > 0 && c.B > 0 {
					t.Fatalf("%s: the cells blend into %v", name, c)
				}
				counts[c]++
				middles[c] = middles[c].Add(geom.Pt(float64(x), float64(y)))
			}
		}
		// The middle of the other three cells is two thirds of a side from the first one's, both ways.
		apart := middles[blue].Scale(1 / counts[blue]).Sub(middles[red].Scale(1 / counts[red]))
		if ratio := counts[blue] / counts[red]; ratio < 2.9 || ratio > 3.1 || apart.X < 30 || apart.Y < apart.X-1 || apart.Y > apart.X+1 {
			t.Errorf("%s: %g times as much blue, at an offset of %v", name, ratio, apart)
		}
	}
}

func TestALoneCellOfASparseLayerIsNeverLost(t *testing.T) {
	red := theme.RGB(0xff0000)
	for place := 100; place < 108; place++ {
		rows := make([][]float64, 500)
		for i := range rows {
			rows[i] = make([]float64, 500)
		}
		rows[place][place] = 1
		f, file := New(Options{Width: 150, Height: 150}), &bytes.Buffer{}
		palette := Palette{Swatches: []Swatch{{Value: 0, Color: color.White}, {Value: 1, Color: red}}}
		if err := f.Cells(rows, CellOptions{X: Limits{Min: 0, Max: 500}, Y: Limits{Min: 0, Max: 500}, Palette: palette,
			Sparse: true}); err != nil {
			t.Fatal(err)
		}
		if _, err := f.Encode(file, PNG); err != nil {
			t.Fatal(err)
		}
		picture, _ := png.Decode(file)
		shown, width := false, picture.Bounds().Dx()
		for i := range width * picture.Bounds().Dy() {
			shown = shown || color.NRGBAModel.Convert(picture.At(i%width, i/width)) == red
		}
		if !shown {
			t.Errorf("the cell at %d does not show", place)
		}
	}
}

func TestRaggedCellsAreRefused(t *testing.T) {
	for _, rows := range [][][]float64{nil, {{}}, {{1, 2}, {3}}} {
		if New(Options{}).Cells(rows, CellOptions{}) == nil {
			t.Errorf("%v was taken", rows)
		}
	}
}
