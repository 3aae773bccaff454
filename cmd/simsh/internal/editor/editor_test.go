package editor

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
)

// decodeAll shows an edit by what it does to the line "ab" with the cursor inside it.
func decodeAll(source io.Reader) string {
	input := terminal.NewInput(source)
	var seen strings.Builder
	for {
		next, err := readKey(input)
		if err != nil {
			return seen.String()
		}
		seen.WriteString(next.text)
		if next.edit != nil {
			fmt.Fprintf(&seen, "<%s>", string(next.edit(line{[]rune("ab"), 1}).text))
		}
	}
}

func TestKeysAreDecodedHoweverTheyAreSplit(t *testing.T) {
	for sent, want := range map[string]string{
		"θ = 1\n":                           "θ = 1\n",
		"a\x00b":                            "ab",
		"a\xffb\uFDD0":                      "ab",
		"\x1b[1~\x1bOH\x1b[4~":              "\x01\x01\x05",
		"\x1b[1;5D\x1b[1;5C":                "\x1bb\x1bf",
		"\x1b[3~\x14":                       "<a><ba>",
		"\x1b[15~\x1b[?1;2cx":               "x",
		"\x1bx\x1b\x1b[A":                   "x\x10",
		"\x1b[\n":                           "\n",
		"\x1b[200~x\t= 1\n\x03y\x1b[201~\t": "x<a\tb>= 1\ny\t",
	} {
		for _, source := range []io.Reader{strings.NewReader(sent), iotest.OneByteReader(strings.NewReader(sent))} {
			if got := decodeAll(source); got != want {
				t.Errorf("%q from a %T gave %q, want %q", sent, source, got, want)
			}
		}
	}
}

func TestLongTextIsOneEdit(t *testing.T) {
	text := strings.Repeat("é", 5000)
	if got := decodeAll(strings.NewReader(text + "\n")); got != "<a"+text+"b>\n" {
		t.Errorf("got %d edits, want one that inserts the text", strings.Count(got, "<"))
	}
}

func TestEditsTakeWholeLetters(t *testing.T) {
	const accented, family = "e\u0301", "👩\u200d👧"
	middle := line{[]rune("a" + accented + family + "z"), 3}
	for want, got := range map[string]line{
		"a|" + accented + family + "z":      middle.left(),
		"a" + accented + family + "|z":      middle.right(),
		"a|" + family + "z":                 middle.deleteBackward(),
		"a" + accented + "|z":               middle.deleteForward(),
		"a" + family + accented + "|z":      middle.transpose(),
		"a" + accented + "|" + family + "z": line{middle.text, 2}.snapToGrapheme(),
		"|":                                 line{}.left().right().deleteBackward().deleteForward().transpose(),
	} {
		if shown := string(got.text[:got.cursor]) + "|" + string(got.text[got.cursor:]); shown != want {
			t.Errorf("got %q, want %q", shown, want)
		}
	}
}

func TestLayoutCountsColumns(t *testing.T) {
	for f, want := range map[frame]string{
		{before: "> ", after: "周期測定"}:       `["> 周期" "測定 "] 0 "> "`,
		{before: "> a周", after: "期"}:        `["> a周" "期 "] 1 ""`,
		{before: "> 😀😀"}:                    `["> 😀😀" " "] 1 ""`,
		{before: "> e\u0301", after: "abc"}: "[\"> e\u0301abc\" \" \"] 0 \"> e\u0301\"",
		{before: "> a\t", after: "b"}:       `["> a   " " b "] 1 " "`,
	} {
		rows, cursorRow, lead := f.layout(6)
		if got := fmt.Sprintf("%q %d %q", rows, cursorRow, lead); got != want {
			t.Errorf("%q: got %s, want %s", f, got, want)
		}
	}
}

func TestSharedStartEndsOnARune(t *testing.T) {
	if got := sharedStart([]string{"xα", "xβ"}); got != "x" {
		t.Errorf("got %q, want x", got)
	}
}

func TestInColumns(t *testing.T) {
	words := []string{"a", "bb", "c", "d", "e"}
	for width, want := range map[int]string{
		80: "a   bb  c   d   e\n",
		9:  "a   d\nbb  e\nc\n",
		1:  "a\nbb\nc\nd\ne\n",
	} {
		if got := inColumns(words, width); got != want {
			t.Errorf("width %d: got %q, want %q", width, got, want)
		}
	}
	if got := inColumns(slices.Repeat(words, maxListed), 80); !strings.HasSuffix(got, "and 480 more\n") {
		t.Errorf("a long list is not cut short: %q", got)
	}
}

func TestHistoryIsPrivateAndBounded(t *testing.T) {
	kept := history{path: filepath.Join(t.TempDir(), "new", "history")}
	for _, text := range []string{"a", "a", " ", "\t b"} {
		kept.add(text)
	}
	if got := kept.load(); !slices.Equal(got, []string{"a", "\t b"}) {
		t.Errorf("got %q", got)
	}
	for i := range 2 * historyLimit {
		kept.add(fmt.Sprint(i))
	}
	if got := kept.load(); len(got) != historyLimit || got[len(got)-1] != "1999" {
		t.Errorf("got %d lines ending in %q", len(got), got[len(got)-1])
	}
	info, err := os.Stat(kept.path)
	if err != nil {
		t.Fatal(err)
	}
	if want := int64(len("1999\n") * historyLimit); info.Size() != want {
		t.Errorf("the file has %d bytes, want %d", info.Size(), want)
	}
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
}
