package web

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"image/color"
	"io/fs"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
)

type reference struct{ At, Length int }

// decode reads a frame's header into target, and returns its data.
func decode(t *testing.T, frame Frame, target any) []byte {
	t.Helper()
	encoded, err := frame.Encode()
	if err != nil {
		t.Fatal(err)
	}
	end := 8 + binary.LittleEndian.Uint32(encoded)
	if err := json.Unmarshal(encoded[8:end], target); err != nil || end%8 != 0 {
		t.Fatal(end, err)
	}
	return encoded[end:]
}

func TestCellsTakeAsFewBitsAsTheyNeed(t *testing.T) {
	swatches := plots.Palette{Swatches: []plots.Swatch{{Value: -1, Color: color.White}, {Value: 1, Color: color.Black}}}
	for _, c := range []struct {
		values  []float32
		palette plots.Palette
		bits    int
		want    []byte
	}{
		{[]float32{1, -1, 1, 1}, swatches, 1, []byte{0b1101}},
		{[]float32{1, -1, 7}, swatches, 8, []byte{1, 0, clearShade}},
		{[]float32{-5, 1, 2, 9}, plots.Palette{Limits: plots.Limits{Max: 2}}, 8, []byte{0, 127, 254, 254}},
		{[]float32{float32(math.NaN()), 2, 4}, plots.Palette{Limits: plots.Limits{Max: 4}}, 8, []byte{clearShade, 127, 254}},
		{[]float32{0xfe01ff}, plots.Palette{RGB: true}, 24, []byte{0xfe, 1, 0xff}},
	} {
		var header struct {
			Cells struct {
				Bits int
				Data reference
			}
		}
		data := decode(t, Frame{Cells: &Cells{Values: c.values, Width: len(c.values), Palette: c.palette}}, &header)
		if got := data[header.Cells.Data.At:][:header.Cells.Data.Length]; header.Cells.Bits != c.bits || !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v in %d bits, want %v in %d", c.values, got, header.Cells.Bits, c.want, c.bits)
		}
	}
}

func TestASmallSceneFarAwayKeepsItsDetail(t *testing.T) {
	const distance, apart = 1.5e11, 0.25
	sc := scene.Scene{Bodies: []scene.Body{{Center: scene.Vector{X: distance}}, {Center: scene.Vector{X: distance + apart}}}}
	var header struct {
		World struct {
			Origin  triple
			Centers reference
		}
	}
	viewport := scene.Viewport{Min: sc.Bodies[0].Center, Max: sc.Bodies[1].Center}
	data := decode(t, Frame{World: &World{Scene: sc, Viewport: viewport}}, &header)
	second := math.Float32frombits(binary.LittleEndian.Uint32(data[header.World.Centers.At+12:]))
	if got := header.World.Origin[0] + float64(second); got != distance+apart {
		t.Errorf("got %.17g", got)
	}
}

func TestALongChartKeepsItsSpikesAndEnds(t *testing.T) {
	times, values := make([]float64, 100_001), make([]float64, 100_001)
	for i := range times {
		times[i] = float64(i)
	}
	values[31_415], values[27_182], values[5] = 9, -9, math.NaN()
	c := NewChart("x", "t", times, values)
	if len(c.times) > 4*chartBuckets+2 || !slices.IsSorted(c.times) || c.times[0] != 0 || c.times[len(c.times)-1] != 100_000 ||
		!slices.Contains(c.values, 9) || !slices.Contains(c.values, -9) {
		t.Errorf("got %d points: %v", len(c.times), c)
	}
}

func TestBadCommandsAreRefused(t *testing.T) {
	for _, text := range []string{
		``, `print(1)`, `{}`, `{"verb":"eval"}`, `{"verb":"play","code":"x"}`, `{"verb":"speed","value":0}`, `{"verb":"speed","value":1e999}`,
		`{"verb":"click","id":"1"}`, `{"verb":"keys","keys":["Left"]}`, `{"verb":"paint","to":[1e9,0,0]}`, `{"verb":"paint","radius":1000}`,
		`{"verb":"paint","at":[1e300,0,0],"to":[1e300,0,0]}`,
	} {
		if command, err := ReadCommand(strings.NewReader(text)); err == nil {
			t.Errorf("%s gave %+v", text, command)
		}
	}
}

func TestAnUnknownShapeIsRefused(t *testing.T) {
	frame := Frame{World: &World{Scene: scene.Scene{Bodies: []scene.Body{{ID: 7, Shape: scene.ShapeCount}}}}}
	if _, err := frame.Encode(); err == nil || !strings.Contains(err.Error(), "body 7 has the unknown shape") {
		t.Errorf("got %v", err)
	}
}

func TestThePageKnowsEveryShape(t *testing.T) {
	source, err := fs.ReadFile(Page(), "shapes.js")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(source), "export const shapes = {")
	for shape := range scene.ShapeCount {
		if !regexp.MustCompile(`\n  "?` + shape.String() + `"?[:,]`).MatchString(table) {
			t.Errorf("page/shapes.js lacks %q", shape)
		}
	}
}

func TestALongChainMakesASmallFrame(t *testing.T) {
	const links = 5000
	for name, add := range map[string]func(*scene.Scene, scene.Vector, scene.Vector, float64){
		"spring": (*scene.Scene).AddSpring, "slack rope": (*scene.Scene).AddRope,
	} {
		world := World{Scene: scene.Scene{Down: scene.Vector{Y: -1}}, Viewport: scene.Viewport{Max: scene.Vector{X: links}}}
		for i := range links {
			add(&world.Scene, scene.Vector{X: float64(i)}, scene.Vector{X: float64(i + 1)}, 1.2)
		}
		encoded, err := (&Frame{World: &world}).Encode()
		if err != nil || len(encoded) > 40*links {
			t.Errorf("%s: %d bytes for each, error %v", name, len(encoded)/links, err)
		}
	}
}

func TestAReplayTooLongForAStringIsRefused(t *testing.T) {
	const room = 100_000
	var file bytes.Buffer
	replay, err := newReplay(&file, 1, room)
	page, random := file.Len(), rand.NewChaCha8([32]byte{})
	for err == nil && file.Len() < page+10*room {
		noise := make([]byte, 1000)
		_, _ = random.Read(noise)
		err = replay.Add(&Frame{Images: []Image{{PNG: noise}}})
	}
	if !errors.Is(err, errReplayTooLarge) || file.Len()-page > room*4/3 {
		t.Errorf("got %v after %d bytes", err, file.Len()-page)
	}
	const longestString = 1<<29 - 24 // in V8
	if base64.StdEncoding.EncodedLen(maxPackedBytes) > longestString {
		t.Error("the limit is too high")
	}
}
