// Package web is the page that shows a model in a browser: its files, the frames that it draws, the commands that
// it sends, and replays, which hold the page and the frames in one file.
package web

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image/color"

	"github.com/simsh/simsh/plots/scene"
)

// Frame is all that the page shows at one moment. It needs no earlier frame, so any may be dropped.
// It has at most one of World, Cells and Path, and must not be changed once it has been handed on.
type Frame struct {
	Time  float64 `json:"time"`
	Clock string  `json:"clock"`
	Title string  `json:"title"`

	World  *World  `json:"-"`
	Cells  *Cells  `json:"-"`
	Path   *Path   `json:"-"`
	Charts []Chart `json:"-"`
	// Drawing, if not nil, has primitives to lay on the Cells or the Path.
	Drawing *scene.Scene `json:"-"`
	// Images stand beside the model. In a frame with no model, the first takes its place.
	Images []Image `json:"images,omitempty"`

	Controls *Controls `json:"controls,omitempty"`
	// Log is the latest lines of output; in a replay, those since the frame before.
	Log     []string `json:"log,omitempty"`
	Figures []Figure `json:"figures,omitempty"`
}

// Image is a figure that is drawn afresh for each frame.
type Image struct {
	Title string `json:"title"`
	PNG   []byte `json:"png"`
}

// Controls is the state of a live page's buttons and sliders.
type Controls struct {
	Playing bool `json:"playing"`
	// Scripted says that a script's own run is in progress, and Rerun that there is a script to run again.
	Scripted bool `json:"scripted"`
	Rerun    bool `json:"rerun"`
	// Speed is the viewer's choice, and FastForward says that a long run is going faster still.
	Speed       float64 `json:"speed"`
	FastForward bool    `json:"fastForward"`
	// FollowsPointer says that the script follows the pointer, so the picture must not move under it.
	FollowsPointer bool      `json:"followsPointer"`
	Sliders        []Slider  `json:"sliders"`
	Selected       *Selected `json:"selected,omitempty"`
}

// Slider is a script's parameter that has a range.
type Slider struct {
	Name    string  `json:"name"`
	Doc     string  `json:"doc"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	Default float64 `json:"default"`
	Value   float64 `json:"value"`
}

// Selected is the body that is being inspected, with its properties as pairs of a name and a value.
type Selected struct {
	ID    int         `json:"id"`
	Name  string      `json:"name"`
	Facts [][2]string `json:"facts"`
}

// Figure is a picture that a script has saved. The page finds it at figures/ID.
type Figure struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// Encode gives the frame as page/wire.js reads it: the lengths of a JSON header and of the data, as 32-bit
// numbers, and then those two, each padded to 8 bytes. Numbers are little-endian.
func (f *Frame) Encode() ([]byte, error) {
	var p packer
	header := struct {
		*Frame
		World   object   `json:"world,omitempty"`
		Cells   object   `json:"cells,omitempty"`
		Path    object   `json:"path,omitempty"`
		Charts  []object `json:"charts,omitempty"`
		Drawing object   `json:"drawing,omitempty"`
	}{Frame: f}
	switch {
	case f.World != nil:
		world, err := f.World.pack(&p)
		if err != nil {
			return nil, fmt.Errorf("the state cannot be shown: %w", err)
		}
		header.World = world
	case f.Cells != nil:
		header.Cells = f.Cells.pack(&p)
	case f.Path != nil:
		header.Path = f.Path.pack(&p)
	}
	if f.Drawing != nil && len(f.Drawing.Primitives) > 0 {
		header.Drawing = packDrawing(&p, f.Drawing)
	}
	for _, chart := range f.Charts {
		header.Charts = append(header.Charts, chart.pack(&p))
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, fmt.Errorf("the state cannot be shown: %w", err)
	}
	text = padded(text, ' ')
	encoded := make([]byte, 8, 8+len(text)+len(p.data))
	binary.LittleEndian.PutUint32(encoded, uint32(len(text)))
	binary.LittleEndian.PutUint32(encoded[4:], uint32(len(p.data)))
	return append(append(encoded, text...), p.data...), nil
}

type object = map[string]any

// packer gathers the arrays of a frame.
type packer struct{ data []byte }

// block adds an array, and returns what stands for it in the header: the name of a typed array, its place and its length.
func block[T uint8 | int16 | uint32 | float32 | float64](p *packer, values []T) object {
	at := len(p.data)
	p.data, _ = binary.Append(p.data, binary.LittleEndian, values) // It fails only for other types.
	p.data = padded(p.data, 0)
	return object{"array": fmt.Sprintf("%T", T(0)), "at": at, "length": len(values)}
}

// padded aligns the end of data for any typed array.
func padded(data []byte, filler byte) []byte {
	for len(data)%8 != 0 {
		data = append(data, filler)
	}
	return data
}

func channels(c color.Color) [4]uint8 {
	rgba := color.NRGBAModel.Convert(c).(color.NRGBA)
	return [4]uint8{rgba.R, rgba.G, rgba.B, rgba.A}
}
