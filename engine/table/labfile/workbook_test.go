package labfile

import (
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

type sheetRows = [][]any

// xlsx makes a workbook with rows in Sheet1, and lets edit change it.
func xlsx(t *testing.T, rows sheetRows, edit func(f *excelize.File) error) string {
	t.Helper()
	f := excelize.NewFile()
	err := fill(f, "Sheet1", rows)
	if err == nil && edit != nil {
		err = edit(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	content, err := f.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func fill(f *excelize.File, sheet string, rows sheetRows) error {
	_, err := f.NewSheet(sheet)
	for y := 0; y < len(rows) && err == nil; y++ {
		name, _ := excelize.CoordinatesToCellName(1, y+1)
		err = f.SetSheetRow(sheet, name, &rows[y])
	}
	return err
}

func formatted(code string) func(*excelize.File) error {
	return func(f *excelize.File) error {
		style, _ := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
		return f.SetCellStyle("Sheet1", "A2", "A3", style)
	}
}

func TestWorkbooksAreRead(t *testing.T) {
	dropped := sheetRows{{"t", "y"}, {0, 1.5}, {0.5, -2}}
	second := func(f *excelize.File) error { return fill(f, "Run 2", dropped) }
	formula := func(text string) func(*excelize.File) error {
		return func(f *excelize.File) error { return f.SetCellFormula("Sheet1", "B3", text) }
	}
	unfinished := sheetRows{{"t", "y"}, {0, 1.5}, {0.5}}
	noon := time.Date(2024, 1, 9, 12, 0, 0, 0, time.UTC)
	check(t, map[string]example{
		"plain": {text: xlsx(t, dropped, nil), want: drop},
		"offset": {
			text: xlsx(t, sheetRows{{"Drop | 3"}, {}, {nil, "t\n(s)", "y (m)"}, {nil, 0, 1.5}, {nil, 0.5, -2}}, nil),
			want: withUnits,
		},
		"a total": {text: xlsx(t, append(dropped, []any{"Total", -0.5}), nil), want: drop, warning: "line 4"},
		"not as shown": {
			text: xlsx(t, sheetRows{{"x"}, {0.123456789012}, {1234.5}}, formatted(`#,##0.0 "days";[Red]0`)),
			want: "x=0.123456789012 1234.5",
		},
		"three places":  {text: xlsx(t, sheetRows{{"x"}, {500}, {1.234}}, nil), want: "x=500 1.234"},
		"typed as text": {text: xlsx(t, sheetRows{{"t", "y"}, {"0", "1,5"}, {"0,5", "-2"}}, nil), want: drop},
		"dates": {
			text: xlsx(t, sheetRows{{"when", "y"}, {noon, 1}, {noon.Add(36 * time.Hour), 2}}, nil),
			want: `when="2024-01-09 12:00:00" "2024-01-11" | y=1 2`,
		},
		"dates from 1904": {
			text: xlsx(t, sheetRows{{"when"}, {0}, {366}}, func(f *excelize.File) error {
				_ = f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
				return formatted("dd.mm.yyyy")(f)
			}),
			want: `when="1904-01-01" "1905-01-01"`,
		},
		"durations": {
			text: xlsx(t, sheetRows{{"lap"}, {90.5 / 86400}, {1.5}}, formatted("[h]:mm:ss.0")),
			want: `lap="00:01:30.5" "36:00:00"`,
		},
		"after a cover":  {text: xlsx(t, sheetRows{{"Notes"}}, second), want: drop},
		"several sheets": {text: xlsx(t, sheetRows{{"a"}, {1}}, second), want: "a=1", warning: `{ sheet = "Run 2" }`},
		"a chosen sheet": {text: xlsx(t, sheetRows{{"a"}, {1}}, second), options: Options{Sheet: "run 2"}, want: drop},
		"no result":      {text: xlsx(t, unfinished, formula("-4*A3")), want: drop, warning: "cell B3"},
		"an empty one":   {text: xlsx(t, unfinished, formula(`IF(A3>0,"",1)`)), want: "t=0 0.5 | y=1.5 _"},
		"a failed one":   {text: xlsx(t, unfinished, formula("1/A2")), want: "t=0 0.5 | y=1.5 ?", warning: "line 3"},
		"a saved result": {text: sheetXML("", "<v>7</v>"), want: "column1=3 | column2=7"},
		"a stand-in 0":   {text: sheetXML(`<calcPr fullCalcOnLoad="1"/>`, "<v>0</v>"), want: "column1=3 | column2=6", warning: "cell B1"},
	})
}

// sheetXML is a workbook of the number 3 and a formula that doubles it.
func sheetXML(properties, result string) string {
	const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const main = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	relation := func(kind, target string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
			`<Relationship Id="r1" Type="` + relations + "/" + kind + `" Target="` + target + `"/></Relationships>`
	}
	return archive("_rels/.rels", relation("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml"),
		"xl/workbook.xml", `<workbook `+main+` xmlns:r="`+relations+`">`+
			`<sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets>`+properties+`</workbook>`,
		"xl/worksheets/sheet1.xml", `<worksheet `+main+`><sheetData><row r="1"><c r="A1"><v>3</v></c><c r="B1"><f>2*A1</f>`+result+
			`</c></row></sheetData></worksheet>`)
}

func TestBadWorkbooksAreRefused(t *testing.T) {
	good := xlsx(t, sheetRows{{"a"}, {1}}, nil)
	sparse := make(sheetRows, 400)
	for i := range sparse {
		sparse[i] = []any{i}
	}
	for want, c := range map[string]example{
		`no sheet "B"; it has "Sheet1"`: {text: good, options: Options{Sheet: "B"}},
		"option sheet":                  {text: "a\n1", options: Options{Sheet: "B"}},
		"option file":                   {text: good, options: Options{File: "B"}},
		"cut short":                     {text: good[:len(good)/2]},
		"workbook is damaged":           {text: archive("xl/workbook.xml", "")},
		"more than 128 MB":              {text: archive("xl/workbook.xml", strings.Repeat(" ", maxWorkbookBytes+1))},
		"more than 5000000 cells":       {text: xlsx(t, sparse, func(f *excelize.File) error { return f.SetCellInt("Sheet1", "XFD1", 1) })},
	} {
		if _, err := read(c.text, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}
