package labfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/blank"
)

// show writes a table as "name=cells | …", with _ for a blank and ? for any other NaN.
func show(t *table.Table) string {
	var columns []string
	for _, column := range t.Columns {
		var cells []string
		for _, text := range column.Text {
			cells = append(cells, strconv.Quote(text))
		}
		for _, x := range column.Numbers {
			cells = append(cells, strings.Replace(fmt.Sprint(x), "NaN", map[bool]string{true: "_", false: "?"}[blank.Is(x)], 1))
		}
		columns = append(columns, column.Name+"="+strings.Join(cells, " "))
	}
	return strings.Join(columns, " | ")
}

func archive(namesAndTexts ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndTexts, 2) {
		file, _ := w.Create(pair[0])
		_, _ = file.Write([]byte(pair[1]))
	}
	_ = w.Close()
	return out.String()
}

func asUTF8(file []byte) (text, encoding string) { return string(file), "utf-8" }

func read(text string, options Options) (*Result, error) {
	return Read(strings.NewReader(text), asUTF8, options)
}

const (
	drop      = "t=0 0.5 | y=1.5 -2"
	withUnits = "t (s)=0 0.5 | y (m)=1.5 -2"
	unnamed   = "column1=0 0.5 | column2=1.5 -2"
)

// example is a file, the table in it, and part of the warning that it brings, if any.
type example struct {
	text, want, warning string
	options             Options
}

var readable = map[string]example{
	"commas":              {text: "t,y\n0,1.5\n0.5,-2\n", want: drop},
	"every line end":      {text: "t,y\r0,1.5\r\n \n,\n0.5,-2", want: drop},
	"semicolons":          {text: "t;y;\n0;1,5E0;\n5,0E-1;−2;\n", want: drop},
	"bars":                {text: "t | y\n0 | 1.5\n0.5 | -2\n", want: drop},
	"quoted commas":       {text: `t, y` + "\n" + `"0,0", "1,5"` + "\n" + `"0,5","-2"`, want: drop},
	"spaces and commas":   {text: "t y\n 0,0  1,5\n 0,5 -2,0 # late\n", want: drop},
	"mixed tabs":          {text: "mass A\r\nt\ty\t\r\n0 1.5\r\n0.5 \t -2\r\n", want: drop},
	"no units":            {text: "t,y\n-,-\n0,1.5\n0.5,-2", want: drop},
	"all in quotes":       {text: `"t","y"` + "\n" + `"",""` + "\n" + `"0","1.5"` + "\n" + `"0.5","-2"`, want: drop},
	"markdown":            {text: "| t | y |\n|---|--:|\n| 0 | 1.5 |\n| 0.5 | -2 |", want: drop},
	"ragged, no names":    {text: "0.5,1,\n1.5,2,\n2.5,3,4", want: "column1=0.5 1.5 2.5 | column2=1 2 3 | column3=_ _ 4"},
	"another header":      {text: "t,y\n0\t1.5\n0.5\t-2\n", want: drop},
	"mistyped first row":  {text: "v;a\nO,5;l,5\n1;2\n", want: "O,5=1 | l,5=2", warning: "{ header = 1 }"},
	"mistyped first cell": {text: "v\n1..5\n1\n", want: "1..5=1", warning: "{ header = 1 }"},
	"names with digits":   {text: "left;right\nl1;l2\n1;2\n", want: "l1=1 | l2=2"},
	"units with digits":   {text: "f;g\n1/s;1/m\n1;2\n", want: "f (1/s)=1 | g (1/m)=2"},
	"sep line":            {text: "sep=;\nt;y\n0;1,5\n0,5;-2", want: drop},
	"code fence":          {text: "```csv\nt,y\n0,1.5\n#0.2,7\n#1,7\n0.5,-2\n```\n", want: drop},
	"names in a comment":  {text: "# made today\n# t y\n0 1.5\n0.5 -2\n", want: drop},
	"details":             {text: "Drop, trial 3\nBy,Kim\nRate,100\n\nt,y\n0,1.5\n0.5,-2\n", want: drop},
	"count line":          {text: "2\nt y\n0 1.5\n0.5 -2\n", want: drop},
	"a sparse first column": {
		text: "a,b,c,d\nx,,1,\n,p,,q\n,10:00,0,\n",
		want: `a="x" "" "" | b="" "p" "10:00" | c=1 _ 0 | d="" "q" ""`,
	},
	"offset sheet":         {text: ",,\n,t,y\n,0,1.5\n,0.5,-2\n", want: drop},
	"zip":                  {text: archive("meta/device.csv", "a,b", "__MACOSX/._Raw.csv", "x", "Raw.csv", "t,y\n0,1.5\n0.5,-2"), want: drop},
	"zip of two":           {text: archive("A.csv", "a\n1", "B.csv", "t,y\n0,1.5\n0.5,-2"), options: Options{File: "B"}, want: drop},
	"units row":            {text: "Drop\nt,y\ns,[m]\n0,1.5\n0.5,-2", want: withUnits},
	"units in cells":       {text: "t,y (m)\n0 s,1.5 m\n0.5 s,-2", want: withUnits},
	"units among spaces":   {text: "t (s) y (m)\n0 1.5\n0.5 -2", want: withUnits},
	"title alone":          {text: "mass A\n0\t1.5\n0.5\t-2", want: unnamed},
	"comment alone":        {text: "# drop test\n0 1.5\n0.5 -2", want: unnamed},
	"several tracks":       {text: "#multi:\nA\t\tB\nt\tx\tt\tx\n0\t1\t\t\n1\t2\t1\t5", want: "A: t=0 1 | A: x=1 2 | B: t=_ 1 | B: x=_ 5"},
	"repeated names":       {text: "t,x,x\n0,1,2", want: "t=0 | x #1=1 | x #2=2"},
	"gaps":                 {text: "a,b,c\nn/a,\"\",3\n1,NaN\n,2,-", want: "a=_ 1 _ | b=_ _ 2 | c=3 _ _"},
	"text":                 {text: "when,x\n9 Jan 2024,\n#2,5\n'Tis,6", want: `when="9 Jan 2024" "#2" "'Tis" | x=_ 5 6`},
	"text among spaces":    {text: "name x y\nball 1,5 2,5\ncube 3,5 4,5", want: `name="ball" "cube" | x=1.5 3.5 | y=2.5 4.5`},
	"a stray quote":        {text: "size,x\n\"2 in,1\n\"b\",2", want: `size="\"2 in" "b" | x=1 2`},
	"a remark beside":      {text: "t,y\n0,1.5\n0.5,-2,bumped", want: drop + ` | column3="" "bumped"`},
	"proven thousands":     {text: "a;b\n1.234;1.234,5\n7;1 000,5", want: "a=1234 7 | b=1234.5 1000.5"},
	"three decimals":       {text: "a\tb\n1,234\t0,5\n2,345\t1", want: "a=1.234 2.345 | b=0.5 1"},
	"thousands on request": {text: "a\tb\n1,234\t0,5", options: Options{Decimal: '.'}, want: "a=1234 | b=?", warning: `line 2: "0,5"`},
	"one column":           {text: "0,05\n1,5", want: "column1=0.05 1.5"},
	"whole numbers":        {text: "n,count\n1,5\n2,100", want: "n=1 2 | count=5 100"},
	"numbers as names":     {text: "x\n1,2\n3,4", options: Options{Header: 2, Separator: ','}, want: "1=3 | 2=4"},
	"part of a file":       {text: "a,b\n1,2\nt,y\n0,1.5\n0.5,-2\n9,9", options: Options{Skip: 2, LastLine: 5}, want: drop},

	"doubled tabs":    {text: "t\ty\t\n0\t1.5\n0.5\t\t-2", want: drop, warning: "line 3 has more tabs"},
	"a sum beside":    {text: "t,y,\n0,1.5,\n0.5,-2,7", want: drop + " | column3=_ 7", warning: "line 3 has 3 cells"},
	"a typo":          {text: "t,y\n0,1.5\n\n0.5,l.2\n1,3", want: "t=0 0.5 1 | y=1.5 ? 3", warning: `line 4: "l.2" in column "y"`},
	"a typo on top":   {text: "t,y\nabout 0,1.5\n1,2\n2,3", want: "t=? 1 2 | y=1.5 2 3", warning: `line 2: "about 0"`},
	"a fault":         {text: "t,y\n#DIV/0!,1.5\n1,2", want: "t=? 1 | y=1.5 2", warning: `line 2: "#DIV/0!"`},
	"not Go's syntax": {text: "x\n1\n2\n3\n0x10\n1_0\n1e999\n4\n5\n6\n7", want: "x=1 2 3 ? ? ? 4 5 6 7", warning: "line 5"},
	"another unit":    {text: "t,y (m)\n0,1.5\n1,20 cm", want: "t=0 1 | y (m)=1.5 ?", warning: `line 3: "20 cm"`},
	"after two lines": {text: "a,x\n\"p\r\nq\",1\nr,2\ns,x", want: `a="p\r\nq" "r" "s" | x=1 2 ?`, warning: "line 5"},
	"totals":          {text: "t,y\n0,1.5\n0.5,-2\nTotal,-0.5", want: drop, warning: "line 4"},
	"labelled totals": {text: "k,y\nmean,1\nb,2\nTotal,3", want: `k="mean" "b" | y=1 2`, warning: "line 4"},
	"a remark":        {text: "t,y\n0,1.5\npaused\n0.5,-2\nmade by,Kim", want: drop, warning: `line 3: "paused"`},
	"runs in a stack": {text: "t,y\n0,1.5\nt,y\n0.5,-2", want: drop, warning: "line 3 repeats"},
	"numbered names":  {text: "t,1,2\n0,5,6\n1,7,8", want: "t=0 1 | 1=5 7 | 2=6 8", warning: "header = false"},
	"both signs":      {text: "t;y\n0;1,5\n0.5;-2", want: drop, warning: "both are read as decimals"},
	"aligned gap":     {text: "a b c\n1.0 2.0 3.0\n4.0     6.0", want: "a=1 4 | b=2 _ | c=3 6", warning: "line 3 has only 2"},
	"too few names":   {text: "t\ty\n1\t0\t1.5", want: "t=1 | y=0 | column3=1.5", warning: "line 2 has 3 cells"},
	"names only":      {text: "t,y\n", want: "t= | y=", warning: "no rows"},
}

func TestFilesAreRead(t *testing.T) { check(t, readable) }

func check(t *testing.T, examples map[string]example) {
	t.Helper()
	for name, c := range examples {
		result, err := read(c.text, c.options)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		warnings := strings.Join(result.Warnings, "\n")
		if got := show(result.Table); got != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: got %s\nwant %s\nwarnings %q, want %q", name, got, c.want, warnings, c.warning)
		}
	}
}

func TestDoubtfulAndAbsurdFilesAreRefused(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"one or two":         {"1,5\n2,5", `line 1: "1,5" may be one number`},
		"comma in a name":    {"Time, s\n0,05\n0,10", `{ decimal = "," }`},
		"thousands or not":   {"a\tb\n1\t1,234", `line 2: "1,234" may mean 1.234 or 1234; say { decimal = "," }`},
		"point among commas": {"a;b\n0,5;1.234", `line 2: "1.234" may mean`},
		"comma among points": {"a,b\n0.5,\"1,234\"", `line 2: "1,234" may mean`},
		"commas for both":    {"t,y\n0,05,1,5", "line 2: \"0,05,1,5\" has 4 cells where 2"},
		"and no names":       {"0,05,1,5\n0,10,1,4", "both separators and decimal signs"},
		"a split number":     {"t,y\n0,1.5\n1,1,234.5\n2,3", "line 3"},
		"into a spare cell":  {"t,y,\n0,1.5\n1,1,5\n2,3", "line 3"},
		"two tables":         {"t,y\n0,1.5\n1,2\n\nm,F\n3,4", "last_line = 4"},
		"and a longer one":   {"t,y\n0,1.5\n\nm,F\n3,4\n5,6", "skip = 3"},
		"a narrower table":   {"t,x,y\n0,1.5,2\n1,2,3\n\nm,F\n3,4\n5,6", "line 5"},
		"a stamped pair":     {"10:00:00 20,5\n10:00:01 21,5", `"20,5" may be one number`},
		"channels or not":    {"Spectrum\n0,3\n1,12\n2,7\n3,150\n4,9\n5,4\n6,2\n7,1", "may be one number"},
		"counts or not":      {"Geiger\n7,40\n3,9\n5,112", "may be one number"},
		"under a title":      {"Counts\n\n96,29\n90,45", "may be one number"},
		"under a setting":    {"g = 9\n96,29\n90,45", "may be one number"},
		"empty":              {" \n", "empty"},
		"comments":           {"# a\n# b", "no data"},
		"binary":             {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00\x00\x00\x01", "not a table"},
		"markup":             {"<?xml version=\"1.0\"?>\n<a>1</a>", "not a table"},
		"workbook":           {archive("content.xml", ""), "as .xlsx or CSV"},
		"several tables":     {archive("A.csv", "1", "B.csv", "2"), `"A.csv", "B.csv". Choose one, as in { file = "A.csv" }`},
		"cut short":          {archive("A.csv", "1")[:50], "damaged"},
		"bomb":               {archive("A.csv", strings.Repeat("0\n", 9<<20)), "too large"},
		"wide":               {strings.Repeat("1.5,", maxColumns+1), "at most 16384 columns"},
	} {
		if result, err := read(c.text, Options{}); err == nil {
			t.Errorf("%s: read as %.200s", name, show(result.Table))
		} else if !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, want %q in it", name, err, c.want)
		}
	}
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "big.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(maxBytes + 1); err != nil {
		t.Fatal(err)
	}
	_, err = Read(file, asUTF8, Options{})
	if read, _ := file.Seek(0, io.SeekCurrent); !errors.Is(err, errTooLarge) || read > 0 {
		t.Errorf("got %v after %d bytes", err, read)
	}
}

func TestEvidenceBeyondTheSampleCounts(t *testing.T) {
	result, err := read("a;b\n"+strings.Repeat("1.234;x\n", 3000)+"1.234,5;x\n", Options{})
	if err != nil || result.Table.Columns[0].Numbers[0] != 1234 {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestSavedTablesReadBackExactly(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "t", "m", "s", "1", "0", "05",
		".", ",", ";", "\t", " ", "\n", "\r", `"`, "'", "#", "%", "=", "-", "|",
		"nan", "total", "mean ", "max", ":", "$", "10:00:00", "x=1", "(1,2)", "é", "(", ")", "sep=", "#N/A", "\ufeff", "//", "<html"})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{blank.Value(), 0, 1, 2, 3, 5, 100, 1.234, math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		var saved table.Table
		rows := rapid.IntRange(0, 5).Draw(t, "rows")
		for _, name := range rapid.SliceOfNDistinct(text.Filter(func(s string) bool { return s != "" }), 1, 4, rapid.ID).Draw(t, "names") {
			column := table.Column{Name: name}
			if rapid.Bool().Draw(t, "text") {
				column.Text = rapid.SliceOfN(text, rows, rows).Draw(t, "cells")
			} else {
				column.Numbers = rapid.SliceOfN(number, rows, rows).Draw(t, "numbers")
			}
			saved.Columns = append(saved.Columns, column)
		}
		var file strings.Builder
		_ = saved.WriteCSV(&file)
		result, err := read(file.String(), Options{})
		if err != nil {
			t.Fatalf("%q: %v", file.String(), err)
		}
		if got, want := show(result.Table), show(&saved); got != want {
			t.Fatalf("%q: got %q, want %q", file.String(), got, want)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, examples := range []map[string]example{readable, instruments, logs, totals, numbers} {
		for _, c := range examples {
			f.Add(c.text, uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		options := Options{Separator: "\x00,\t "[choice&3], Decimal: "\x00\x00.,"[choice>>2&3],
			Header: []int{0, NoHeader, 1, 2}[choice>>4&3], Skip: int(choice >> 7)}
		result, err := read(text, options)
		if err != nil {
			return
		}
		for i, column := range result.Table.Columns {
			if column.Len() != result.Table.Rows() || slices.Index(result.Table.Names(), column.Name) != i {
				t.Errorf("column %d of %s is of another length, or not the only one of its name", i+1, show(result.Table))
			}
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	var file bytes.Buffer
	file.WriteString("Time (s),x (m),y (m),z (m)\n")
	for i := range 1_000_000 {
		t := float64(i) / 1000
		fmt.Fprintf(&file, "%.9E,%.9E,%.9E,%.9E\n", t, math.Sin(t), math.Cos(t), t*t)
	}
	for b.Loop() {
		if _, err := Read(bytes.NewReader(file.Bytes()), asUTF8, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
