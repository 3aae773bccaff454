package pattern

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"
)

// listing is a pattern's cells, from its corner, as "x,y" or "x,y=state".
func listing(p *Pattern) string {
	var cells []string
	p.Each(func(run Run) {
		for i := range run.Length {
			cells = append(cells, strings.TrimSuffix(fmt.Sprintf("%d,%d=%d", run.X+i-p.X, run.Y-p.Y, run.State), "=1"))
		}
	})
	return strings.Join(cells, " ")
}

func zipped(text string) string {
	var file bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed)
	_, _ = packer.Write([]byte(text))
	packer.Close()
	return file.String()
}

func wide(text string) string {
	var file []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		file = append(file, byte(unit), byte(unit>>8))
	}
	return string(file)
}

const glider = "1,0 2,1 0,2 1,2 2,2"

var samples = []struct{ text, cells, rule string }{
	{"#N Glider\n# no letter!\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n#C end", glider, "B3/S23"},
	{"x=1,y=99,rule=23/3:T9,9\nbob$b bo $\no2o! 4 more words %", glider, "23/3:T9,9"},
	{"  x\u00a0= 3 y = 3\n  bo$2bo$\n#C midway\n3o", glider, ""},
	{"#r 23/36\n#CXRLE Pos=-40,7 Gen=123456789012345\n.A$2.x$Aoy!", glider, "23/36"},
	{"! a remark\nx = 3, y = 3\nbo$2bo$3o!", glider, ""},
	{"o5$o!", "0,0 0,5", ""},
	{"oo\no$o!", "0,0 1,0 2,0 0,1", ""},
	{"x = 0, y = 0\n!", "", ""},
	{"x = 4, y = 1\nBX2pAyO!", "0,0=2 1,0=24 2,0=25 3,0=25 4,0=255", ""},
	{"\n!Name: Glider\n\n!\n.O\n..O\nOOO\n", glider, ""},
	{"\t.*.\n\t..*  \n\t***\n", glider, ""},
	{".o.\n..o\nooo", glider, ""},
	{"!gap\n\nO\n\n.O", "0,1 1,3", ""},
	{"#Life 1.05\n#D text\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***", glider, "B3/S23"},
	{"#Life 1.05\n#R 23/36\n#P\n.*\n..*\n***", glider, "23/36"},
	{"#P 5 5\n.*\n..*\n***", glider, ""},
	{"#Life 1.06\n0 -1\n1\t0\n\n-1 1\n+0 1\n1, 1", glider, ""},
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	for _, sample := range samples {
		text := sample.text
		for _, form := range []string{
			text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
			"\ufeff" + text, text + "\x1a", wide(text), zipped(text),
		} {
			p, err := Read(strings.NewReader(form))
			if err != nil {
				t.Errorf("%q: %v", form, err)
			} else if listing(p) != sample.cells || p.Rule != sample.rule {
				t.Errorf("%q has %q under %q; want %q under %q", form, listing(p), p.Rule, sample.cells, sample.rule)
			}
		}
	}
}

func TestRefusalsNameTheFormatOrTheLineAndTakeLittleMemory(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no pattern",
		"#C only a comment":                     "no pattern",
		"[M2] (golly 2.0)\n#R B3/S23":           "Macrocell",
		zipped("#MCell 4.20\n#GAME Life"):       "MCell",
		"PK\x03\x04":                            "ZIP",
		"#Life 1.07\n":                          "Life 1.07",
		"x = 3, y = 1\r\n\r\n3o%!":              "line 3: unexpected '%'",
		"x = 3, y = 1\r2\ro!":                   "line 2: the count 2 has nothing after it",
		"2 o!":                                  "line 1: the count 2",
		"o3!":                                   "line 1: the count 3",
		"bo$03o!":                               "line 1: a count cannot start with 0",
		"yP!":                                   "state 256",
		"#C\nx = three, y = 1\no!":              "line 2: the header",
		"x = 1, y = 1, rule = B3/S23 o!":        "line 1: the rule runs on",
		"#CXRLE Pos=1\no!":                      "line 1: \"1\" is not a position",
		"!c\n.O\n.Ö":                            "line 3: unexpected 'Ö'",
		" O\n  O\nOOO":                          "line 2: this row is indented",
		"#Life 1.05\n#P 1\n*":                   "line 2:",
		"#Life 1.06\n1 2\n3 4 5":                "line 3:",
		"#Life 1.06\n-9223372036854775808 0":    "line 2:",
		"x = 99999999999, y = 1\no!":            "line 1: the header's size 99999999999 is too large",
		"x = 1, y = 1\n2000000000o!":            "line 2: the pattern is too large",
		"18446744073709551617o!":                "count 18446744073709551617 is too large",
		"2000000000$2000000000$o!":              "too large",
		"x = 3, y = 5\nbo$2bo$3o":               "only 3 of its 5 rows",
		zipped("bo$2bo$3o!")[:20]:               "damaged or cut short",
		zipped(strings.Repeat("b", MaxBytes+1)): "over 64 MB",
	} {
		content := []byte(text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse(content)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gives %v; want %q", text, err, want)
		}
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20 {
			t.Errorf("%.50q took %d bytes", text, taken)
		}
	}
}

func TestWriteRLEJoinsRunsAndKeepsToSeventyColumns(t *testing.T) {
	var file strings.Builder
	err := WriteRLE(&file, "B3/S23", func(visit func(Run)) {
		for i := range 30 {
			visit(Run{3*i - 4, 2, 1, 1})
			visit(Run{3*i - 3, 2, 1, 1})
		}
		visit(Run{-4, 5, 1, 1})
	})
	want := "#CXRLE Pos=-4,2\nx = 89, y = 4, rule = B3/S23\n" + strings.Repeat("2ob", 23) + "\n" + strings.Repeat("2ob", 6) + "2o3$o!\n"
	if err != nil || file.String() != want {
		t.Errorf("got %q, %v; want %q", &file, err, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.text))
	}
	f.Add([]byte(zipped("3o!")))
	f.Add([]byte(wide("3o!")))
	f.Fuzz(func(t *testing.T, content []byte) {
		p, err := Parse(content)
		if err != nil {
			return
		}
		cells := 0
		p.Each(func(run Run) {
			cells += run.Length
			if run.Length < 1 || run.State < 1 || run.State > p.Highest ||
				run.X < p.Left || run.X+run.Length-1 > p.Right || run.Y < p.Top || run.Y > p.Bottom {
				t.Fatalf("%+v is not within %+v", run, p)
			}
		})
		if cells != p.Cells || cells > MaxCells || p.Highest > MaxState {
			t.Fatalf("%d cells in %+v", cells, p)
		}
	})
}
