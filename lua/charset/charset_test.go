package charset

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

func TestFilesAreDecoded(t *testing.T) {
	for _, text := range []string{"t,µ\n0,1\n", "°,t\n0,1\n", strings.Repeat("0,1\n", 2000) + "é"} {
		for _, name := range []string{"utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "windows-1252"} {
			file, _ := encodings[name].NewEncoder().String(text)
			forms := []string{file}
			if mark := map[string]int{"utf-8": 3, "utf-16le": 2, "utf-16be": 2}[name]; mark > 0 {
				forms = append(forms, file[mark:])
			}
			for _, form := range forms {
				if got, used := Decode([]byte(form), ""); got != text || used != name {
					t.Errorf("%.20q in %s gave %.20q in %s", form, name, got, used)
				}
			}
		}
	}
	if got, _ := Decode([]byte("\xe2\xf0"), "windows-1251"); got != "вр" {
		t.Errorf("a named encoding gave %q", got)
	}
	if got, _ := Decode([]byte("1\n2\n\x00\x00\x00\x00\x00\x00\x00"), ""); !strings.HasPrefix(got, "1\n2\n") {
		t.Errorf("a file padded with zeros gave %q", got)
	}
}

func TestStreamsAreDecoded(t *testing.T) {
	for input, want := range map[string]string{
		"\xff\xfex\x00\xb8\x03\n\x00": "xθ\n",
		"\xfe\xff\x00x\x03\xb8\x00\n": "xθ\n",
		"\ufeffxθ\n":                  "xθ\n",
		"xθ\n":                        "xθ\n",
		"\xff\x00x":                   "\xff\x00x",
		"":                            "",
	} {
		got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(input))))
		if string(got) != want || err != nil {
			t.Errorf("%q gave %q and %v, want %q", input, got, err, want)
		}
	}
}

// silence fails the test if it is read, where a pipe would block.
type silence struct{ *testing.T }

func (s silence) Read([]byte) (int, error) {
	s.Error("the reader waited for more input")
	return 0, io.EOF
}

func TestAShortAnswerDoesNotStall(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("\n")
	for _, answer := range []string{"\n", "\ufeff\n", wide} {
		got := make([]byte, 10)
		n, err := NewReader(io.MultiReader(strings.NewReader(answer), silence{t})).Read(got)
		if string(got[:n]) != "\n" || err != nil {
			t.Errorf("%q gave %q and %v", answer, got[:n], err)
		}
	}
}
