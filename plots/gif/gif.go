// Package gif writes an animated GIF one picture at a time. The standard encoder needs all of them in memory.
package gif

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"
	"math"
	"math/bits"
	"slices"
)

// MaxRate is the most pictures a second that a GIF can show: browsers stretch a delay under 2/100 s to 1/10 s.
const MaxRate = 50

// Writer writes a looping animation one picture at a time, and keeps only the last. Each picture is
// stored as the pixels that changed, with a palette of their own, so what stands still never flickers.
type Writer struct {
	out      io.Writer
	rate     float64
	count    int
	previous *image.RGBA
	palette  quantizer
	indices  []byte
	packed   bytes.Buffer
	packer   lzw.Writer
}

// NewWriter starts an animation of so many pictures a second.
func NewWriter(out io.Writer, rate float64) (*Writer, error) {
	if !(rate >= 100./math.MaxUint16 && rate <= MaxRate) {
		return nil, fmt.Errorf("a GIF shows from 0.002 to %d pictures a second; got %g", MaxRate, rate)
	}
	return &Writer{out: out, rate: rate}, nil
}

// Add appends an opaque picture of the same size as the first.
func (g *Writer) Add(picture image.Image) error {
	size := picture.Bounds().Size()
	var block []byte
	switch {
	case min(size.X, size.Y) < 1 || max(size.X, size.Y) > math.MaxUint16:
		return fmt.Errorf("a GIF cannot be %d by %d pixels", size.X, size.Y)
	case g.previous == nil:
		g.previous = image.NewRGBA(image.Rectangle{Max: size}) // It is clear, so every pixel will differ.
		const fullColor, loopForever = 0x70, "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
		block = append(append(words([]byte("GIF89a"), size.X, size.Y), fullColor, 0, 0), loopForever...)
	case size != g.previous.Rect.Max:
		return fmt.Errorf("the pictures of a GIF must have one size; got %v after %v", size, g.previous.Rect.Max)
	}
	current, direct := picture.(*image.RGBA)
	if !direct || current.Rect != g.previous.Rect || current.Stride != g.previous.Stride {
		current = image.NewRGBA(g.previous.Rect)
		draw.Draw(current, current.Rect, picture, picture.Bounds().Min, draw.Src)
	}
	_, err := g.out.Write(g.appendChanges(block, current))
	copy(g.previous.Pix, current.Pix)
	g.count++
	return err
}

// Close ends the file, but does not close the writer.
func (g *Writer) Close() error {
	if g.count == 0 {
		return errors.New("a GIF needs at least one picture")
	}
	_, err := io.WriteString(g.out, ";")
	return err
}

func words(block []byte, values ...int) []byte {
	for _, value := range values {
		block = binary.LittleEndian.AppendUint16(block, uint16(value))
	}
	return block
}

// eachChange visits the pixels that differ from the previous picture's.
func (g *Writer) eachChange(current *image.RGBA, visit func(x, y int, pixel uint32)) {
	const stretch = 4 * 32 // Bytes compared at once, as most are the same.
	for y := range current.Rect.Dy() {
		now, before := current.Pix[y*current.Stride:][:current.Stride], g.previous.Pix[y*current.Stride:][:current.Stride]
		for start := 0; start < len(now); start += stretch {
			end := min(start+stretch, len(now))
			if bytes.Equal(now[start:end], before[start:end]) {
				continue
			}
			for i := start; i < end; i += 4 {
				if pixel := binary.LittleEndian.Uint32(now[i:]); pixel != binary.LittleEndian.Uint32(before[i:]) {
					visit(i/4, y, pixel)
				}
			}
		}
	}
}

func (g *Writer) appendChanges(block []byte, current *image.RGBA) []byte {
	changed := image.Rectangle{Min: current.Rect.Max}
	g.palette.start()
	g.eachChange(current, func(x, y int, pixel uint32) {
		changed.Min.X, changed.Min.Y = min(changed.Min.X, x), min(changed.Min.Y, y)
		changed.Max.X, changed.Max.Y = max(changed.Max.X, x+1), y+1
		g.palette.count(pixel)
	})
	if changed.Empty() {
		changed = image.Rect(0, 0, 1, 1)
	}
	colors := g.palette.choose()
	g.indices = append(g.indices[:0], make([]byte, changed.Dx()*changed.Dy())...)
	g.eachChange(current, func(x, y int, pixel uint32) {
		g.indices[(y-changed.Min.Y)*changed.Dx()+x-changed.Min.X] = g.palette.index(pixel)
	})

	// Rounding the clock, and not each delay, keeps a long animation on time.
	hundredths := func(count int) int { return int(math.Round(100 * float64(count) / g.rate)) }
	const keepUnder, hasClear, clearIndex, ownPalette = 1 << 2, 1, 0, 0x80
	flags := byte(keepUnder)
	if g.count > 0 {
		flags |= hasClear
	}
	block = append(words(append(block, 0x21, 0xf9, 4, flags), hundredths(g.count+1)-hundredths(g.count)), clearIndex, 0)
	depth := max(bits.Len(uint(len(colors)-1)), 2)
	block = append(words(append(block, ','), changed.Min.X, changed.Min.Y, changed.Dx(), changed.Dy()), ownPalette|byte(depth-1))
	for _, c := range append(colors, make([]uint32, 1<<depth-len(colors))...) {
		block = append(block, byte(c), byte(c>>8), byte(c>>16))
	}

	// Every index fits the depth, and writing to memory cannot fail.
	g.packed.Reset()
	g.packer.Reset(&g.packed, lzw.LSB, depth)
	_, _ = g.packer.Write(g.indices)
	_ = g.packer.Close()
	block = append(block, byte(depth))
	for piece := range slices.Chunk(g.packed.Bytes(), math.MaxUint8) {
		block = append(append(block, byte(len(piece))), piece...)
	}
	return append(block, 0)
}
