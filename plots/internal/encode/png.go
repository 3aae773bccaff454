// Package encode turns drawings into PNG, SVG and PDF files, and into terminals' inline images.
package encode

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
)

// PNG writes an opaque picture with each row as its difference from the row
// above. image/png tries five filters on every row, which takes longer than drawing the figure.
func PNG(picture *image.RGBA) []byte {
	const bitDepth, trueColor, filterUp = 8, 2, 2
	width, height := picture.Rect.Dx(), picture.Rect.Dy()

	// Neither a valid level nor writing to memory can fail.
	var pixels bytes.Buffer
	compressor, _ := zlib.NewWriterLevel(&pixels, zlib.BestSpeed)
	row, above := make([]byte, 1+3*width), make([]byte, 4*width)
	row[0] = filterUp
	for y := range height {
		current := picture.Pix[y*picture.Stride:][:4*width]
		for x := range width {
			out, now, before := row[1+3*x:][:3], current[4*x:][:3], above[4*x:][:3]
			out[0], out[1], out[2] = now[0]-before[0], now[1]-before[1], now[2]-before[2]
		}
		_, _ = compressor.Write(row)
		above = current
	}
	_ = compressor.Close()

	number := binary.BigEndian.AppendUint32
	file := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(name string, data []byte) {
		file = number(file, uint32(len(data)))
		start := len(file)
		file = append(append(file, name...), data...)
		file = number(file, crc32.ChecksumIEEE(file[start:]))
	}
	chunk("IHDR", append(number(number(nil, uint32(width)), uint32(height)), bitDepth, trueColor, 0, 0, 0))
	chunk("IDAT", pixels.Bytes())
	chunk("IEND", nil)
	return file
}
