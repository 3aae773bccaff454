//go:build !js || workbooks

package labfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/lazy"
)

// A workbook takes many times its unpacked size in memory, so its limits are lower than those of text.
const (
	maxWorkbookBytes = 128 << 20
	maxSheetCells    = 5_000_000
)

func damagedWorkbook(cause any) error {
	return fmt.Errorf("the workbook is damaged (%v); open it in a spreadsheet, and save it again or export CSV", cause)
}

// workbook reads the sheets of an .xlsx file as text, a line for each row, so that tables are found in them as in any file.
type workbook struct {
	file        *excelize.File
	dateLayouts map[int]string // by style
	from1904    bool
	stale       bool // the program that wrote it left the formulas to be calculated
	out         *report
}

// ReadSheet gives a workbook's wanted sheet, or else the first that has numbers.
func ReadSheet(content []byte, wanted string) (_ Sheet, err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts some indices in the file
			err = damagedWorkbook(cause)
		}
	}()
	if err := checkParts(content); err != nil {
		return Sheet{}, err
	}
	// With both limits alike, excelize writes no temporary files.
	file, err := excelize.OpenReader(bytes.NewReader(content),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes})
	if err != nil {
		return Sheet{}, damagedWorkbook(err)
	}
	defer file.Close()
	w := workbook{file: file, dateLayouts: dateLayouts(file), out: &report{}}
	if properties, err := file.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		w.from1904 = *properties.Date1904
	}
	if properties, err := file.GetCalcProps(); err == nil && properties.FullCalcOnLoad != nil {
		w.stale = *properties.FullCalcOnLoad
	}
	sheet, err := w.chooseSheet(wanted)
	if err != nil {
		return Sheet{}, err
	}
	text, err := w.sheetText(sheet)
	return Sheet{Name: sheet, Text: text, Warnings: w.out.warnings()}, err
}

// checkParts refuses a workbook that is too large before it is unpacked, and one whose checksums fail.
func checkParts(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if archive == nil {
		return damagedWorkbook(err)
	}
	var size uint64
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, maxWorkbookBytes+1)
	}
	if size > maxWorkbookBytes {
		return fmt.Errorf("the workbook would unpack to more than %d MB, the most that can be loaded; export the sheet as CSV",
			maxWorkbookBytes>>20)
	}
	for _, part := range archive.File {
		r, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		if err != nil {
			return damagedWorkbook(err)
		}
	}
	return nil
}

func (w *workbook) chooseSheet(wanted string) (string, error) {
	sheets := w.file.GetSheetList()
	if len(sheets) == 0 {
		return "", damagedWorkbook("it has no sheets")
	}
	if wanted != "" {
		if at := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, wanted) }); at >= 0 {
			return sheets[at], nil
		}
		return "", fmt.Errorf("the workbook has no sheet %q; it has %s", wanted, listed(sheets))
	}
	filled := slices.DeleteFunc(slices.Clone(sheets), func(name string) bool {
		visible, _ := w.file.GetSheetVisible(name)
		return !visible || !w.hasNumbers(name)
	})
	if len(filled) == 0 {
		return sheets[0], nil
	}
	if len(filled) > 1 {
		w.out.warn("the sheet %q is read, but there are also numbers in %s; choose one, as in { sheet = %q }",
			filled[0], listed(filled[1:]), filled[1])
	}
	return filled[0], nil
}

func (w *workbook) hasNumbers(sheet string) bool {
	rows, err := w.file.Rows(sheet)
	if err != nil {
		return false
	}
	defer rows.Close()
	for rows.Next() {
		cells, _ := rows.Columns()
		if slices.ContainsFunc(cells, func(text string) bool { return cell.Parse(text).Kind == cell.Numeric }) {
			return true
		}
	}
	return false
}

// storedRows has the values as they are stored, and not as they are rounded for display.
func (w *workbook) storedRows(sheet string) (all [][]string, width int, _ error) {
	rows, err := w.file.Rows(sheet)
	if err != nil {
		return nil, 0, damagedWorkbook(err)
	}
	defer rows.Close()
	filled := 0
	for rows.Next() {
		cells, err := rows.Columns()
		if err != nil {
			return nil, 0, damagedWorkbook(err)
		}
		all = append(all, cells)
		width = max(width, len(cells))
		filled += min(len(cells), 1)
		if filled*width > maxSheetCells {
			return nil, 0, fmt.Errorf("the sheet %q has more than %d cells, the most that can be loaded; export it as CSV", sheet, maxSheetCells)
		}
	}
	if err := rows.Error(); err != nil {
		return nil, 0, damagedWorkbook(err)
	}
	return all, width, nil
}

var oneLine = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ")

func (w *workbook) sheetText(sheet string) (string, error) {
	rows, width, err := w.storedRows(sheet)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for y, cells := range rows {
		for x, stored := range cells {
			value, err := w.value(sheet, x, y, stored)
			if err != nil {
				return "", damagedWorkbook(err)
			}
			if x > 0 {
				text.WriteByte(sheetSeparator)
			}
			if strings.ContainsAny(value, "\"\r\n"+string(sheetSeparator)) {
				value = `"` + strings.ReplaceAll(oneLine.Replace(value), `"`, `""`) + `"`
			}
			text.WriteString(value)
		}
		if len(cells) > 0 {
			text.WriteString(strings.Repeat(string(sheetSeparator), width-len(cells)))
		}
		text.WriteByte('\n')
	}
	return text.String(), nil
}

// value is the text for a cell. It asks excelize about the cell only if it must, since that loads the whole sheet.
func (w *workbook) value(sheet string, x, y int, stored string) (string, error) {
	mayLackResult := stored == "" || stored == "0" && w.stale
	if !mayLackResult && len(w.dateLayouts) == 0 {
		return stored, nil
	}
	name, err := excelize.CoordinatesToCellName(x+1, y+1)
	if err != nil {
		return "", err
	}
	if mayLackResult {
		stored, err = w.calculate(sheet, name, stored)
		if err != nil {
			return "", err
		}
	}
	serial, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored, nil
	}
	style, err := w.file.GetCellStyle(sheet, name)
	if layout := w.dateLayouts[style]; layout != "" {
		return cmp.Or(w.dateText(serial, layout), stored), nil
	}
	return stored, err
}

// calculate gives the result of a formula that a script wrote and no spreadsheet has yet worked out.
func (w *workbook) calculate(sheet, name, stored string) (string, error) {
	formula, err := w.file.GetCellFormula(sheet, name)
	if err != nil || formula == "" {
		return stored, err
	}
	// In merged cells, all answer with the formula of the first.
	if shown, err := w.file.GetCellValue(sheet, name); err != nil || shown != stored {
		return stored, err
	}
	result, err := w.file.CalcCellValue(sheet, name)
	if err != nil {
		// A spreadsheet stores the empty result of a formula as text, which is right as it stands.
		if kind, _ := w.file.GetCellType(sheet, name); kind == excelize.CellTypeFormula && !w.stale && strings.Contains(formula, `""`) {
			return stored, nil
		}
		result = "#N/A"
	}
	if result != stored {
		w.out.warn("cell %s has a formula with no saved result, which comes to %v here; to be sure, open and save it in a spreadsheet",
			name, excerpt(result))
	}
	return result, nil
}

const (
	dayLayout   = time.DateOnly
	clockLayout = "15:04:05.999"
)

// literals matches what is not a placeholder in a number format: quoted and escaped text, padding, colours and locales.
var literals = lazy.Regexp(`"[^"]*"|[\\_*].|\[(?:[^\]hms][^\]]*|magenta)\]|general|e[-+]`)

// dateLayouts finds the styles that show a number as a date or a time. The numbers of the built-in formats are those of ECMA-376.
func dateLayouts(file *excelize.File) map[int]string {
	layouts := map[int]string{}
	for id := 0; ; id++ {
		style, err := file.GetStyle(id)
		if err != nil {
			return layouts
		}
		code := ""
		if style.CustomNumFmt != nil {
			code = literals().ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
		}
		switch n := style.NumFmt; {
		case n >= 18 && n <= 21, n >= 45 && n <= 47, n == 32 || n == 33, strings.ContainsAny(code, "hs") && !strings.ContainsAny(code, "dy"):
			layouts[id] = clockLayout
		case n >= 14 && n <= 22, n >= 27 && n <= 36, n >= 50 && n <= 58, strings.ContainsAny(code, "dy"):
			layouts[id] = dayLayout
		}
	}
}

// dateText writes a number of days as ISO 8601 does, or gives "" if it is no date.
func (w *workbook) dateText(days float64, layout string) string {
	const lastDay, leapDay = 2958465, 60 // 9999-12-31, and the 29 February 1900 that spreadsheets count
	if !(days >= 0 && days <= lastDay) {
		return ""
	}
	whole, fraction := math.Modf(days)
	clock := time.Duration(fraction * float64(24*time.Hour)).Round(time.Millisecond)
	if layout == clockLayout && days < 1000 { // a clock time, or a duration that may pass 24 hours
		return fmt.Sprintf("%02d%s", 24*int(whole)+int(clock.Hours()), time.Time{}.Add(clock).Format(":04:05.999"))
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < leapDay {
		whole++
	}
	date := epoch.AddDate(0, 0, int(whole)).Add(clock)
	if clock == 0 && layout == dayLayout {
		return date.Format(dayLayout)
	}
	return date.Format(dayLayout + " " + clockLayout)
}
