// Package charset turns the bytes of scripts, data files and piped input into UTF-8.
//
// golang.org/x/text does the decoding. The choice among unmarked encodings is made here, because the libraries that
// guess it look only at the start of a file, or mistake a short table with a µ in it for Japanese.
package charset

import (
	"bufio"
	"bytes"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// The Unicode decoders drop a byte-order mark.
var encodings = map[string]encoding.Encoding{
	"utf-8":        unicode.UTF8BOM,
	"utf-16le":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"utf-16be":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"utf-32le":     utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	"utf-32be":     utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	"windows-1250": charmap.Windows1250,
	"windows-1251": charmap.Windows1251,
	"windows-1252": charmap.Windows1252,
	"macintosh":    charmap.Macintosh,
}

// Names lists the encodings that Decode takes.
func Names() []string { return slices.Sorted(maps.Keys(encodings)) }

// Decode returns the text of a file, and the name of its encoding. That is found from the file unless name is one of Names.
func Decode(file []byte, name string) (text, used string) {
	if encodings[name] == nil {
		name = detect(file)
	}
	decoded, _ := encodings[name].NewDecoder().Bytes(file) // these decoders replace what is invalid
	return string(decoded), name
}

func detect(file []byte) string {
	marked := func(mark string) bool { return bytes.HasPrefix(file, []byte(mark)) }
	// In UTF-16 one byte of each ASCII character is zero.
	head := file[:min(len(file), 4096)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	many := 1 + len(head)/8
	switch {
	case marked("\xff\xfe\x00\x00"):
		return "utf-32le"
	case marked("\x00\x00\xfe\xff"):
		return "utf-32be"
	case marked("\xff\xfe"), zeros[1] > zeros[0]+many:
		return "utf-16le"
	case marked("\xfe\xff"), zeros[0] > zeros[1]+many:
		return "utf-16be"
	case marked("\ufeff"), utf8.Valid(file):
		return "utf-8"
	}
	return "windows-1252"
}

// NewReader decodes a stream that starts with a byte-order mark, and passes any other through unchanged.
// It waits for no more input than its caller does, so a dialogue over a pipe does not stall.
func NewReader(stream io.Reader) io.Reader { return &reader{source: bufio.NewReader(stream)} }

type reader struct {
	source *bufio.Reader
	text   io.Reader
}

func (r *reader) Read(p []byte) (int, error) {
	if r.text == nil {
		r.text = r.source
		// BOMOverride waits for three bytes, which an answer such as "y\n" does not have. No mark starts below 0xef.
		first, err := r.source.Peek(1)
		if err != nil {
			return 0, err
		}
		if first[0] >= 0xef {
			r.text = transform.NewReader(r.source, unicode.BOMOverride(transform.Nop))
		}
	}
	return r.text.Read(p)
}
