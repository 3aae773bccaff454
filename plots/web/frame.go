// Package web is the page that shows a model in a browser: its files, the frames that it draws, the commands that
// it sends, and replays, which hold the page and the frames in one file.
package web

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image/color"
	"io"

	"github.com/simsh/simsh/plots/scene"
)

// Frame is one model at one moment. It needs no earlier frame, so any may be dropped.
// It has at most one of World, Cells and Path, and must not be changed once it has been handed on.
type Frame struct {
	// Model is the ID by which a live page's commands name the model.
	Model int     `json:"model,omitempty"`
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

	// Bodies is for a guest that is a program, and cannot see the picture.
	Bodies []BodyState `json:"-"`

	// Printed is a replay's output since the frame before, and Recordings are in its last frame.
	Printed    string      `json:"printed,omitempty"`
	Recordings []Recording `json:"recordings,omitempty"`
}

// Image is a figure that is drawn afresh for each frame.
type Image struct {
	Title string `json:"title"`
	PNG   []byte `json:"png"`
}

// BodyState is a body's motion. The angle and the spin are about z.
type BodyState struct {
	ID    int        `json:"id"`
	Name  string     `json:"name"`
	Pos   [3]float64 `json:"pos"`
	Vel   [3]float64 `json:"vel"`
	Angle float64    `json:"angle"`
	Spin  float64    `json:"spin"`
}

// Recording is a table to download.
type Recording struct {
	Columns []string `json:"columns"`
	// WriteCSV may be called from any goroutine. A replay holds its result as CSV.
	WriteCSV func(io.Writer) error `json:"-"`
	CSV      string                `json:"csv,omitempty"`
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
	return encode(header, p.data)
}

func encode(header any, data []byte) ([]byte, error) {
	text, err := json.Marshal(header)
	if err != nil {
		return nil, fmt.Errorf("the state cannot be shown: %w", err)
	}
	text = padded(text, ' ')
	encoded := make([]byte, 8, 8+len(text)+len(data))
	binary.LittleEndian.PutUint32(encoded, uint32(len(text)))
	binary.LittleEndian.PutUint32(encoded[4:], uint32(len(data)))
	return append(append(encoded, text...), data...), nil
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
