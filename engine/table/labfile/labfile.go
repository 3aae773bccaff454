// Package labfile reads tables of measurements as data loggers, video trackers and spreadsheets save them.
//
// It works out the separator, the decimal sign and the header. Where two readings would give different
// numbers and nothing in the file decides, it fails and names the option that does.
package labfile

import (
	"errors"
	"io"
	"strings"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/english"
)

// Limits far above any measurement, which keep a wrong file from taking all the memory.
const (
	maxBytes   = 512 << 20
	maxColumns = 16384 // as in a spreadsheet
	maxCells   = 50_000_000
)

// NoHeader is the Options.Header of a file in which no line names the columns.
const NoHeader = -1

// Options overrule what Read would work out. The zero value overrules nothing.
type Options struct {
	// Separator stands between cells. A space means any run of spaces and tabs.
	Separator byte
	// Decimal is '.' or ','. The other sign may then set off thousands.
	Decimal byte
	// Header is the number of the line that names the columns, or NoHeader.
	Header int
	// Skip is how many lines to ignore at the top, and LastLine the last to read.
	Skip, LastLine int
	// File names the file to read in a ZIP archive that holds several.
	File string
	// Sheet names the sheet to read in a workbook.
	Sheet string
}

// Decoder turns the bytes of a file into UTF-8, and names the encoding that they had.
type Decoder func(file []byte) (text, encoding string)

// Result is a table, and how it was read.
type Result struct {
	Table *table.Table
	// Summary says in one line what was found.
	Summary string
	// Warnings are about what was left out or may be wrong. Each names its line.
	Warnings []string
}

// Read reads a text file, one in a ZIP archive, or an .xlsx workbook. An empty cell becomes blank.Value, and one that
// is no number, in a column of numbers, an ordinary NaN and a warning.
func Read(r io.Reader, decode Decoder, options Options) (*Result, error) {
	content, err := readAll(r)
	if err != nil {
		return nil, err
	}
	var opening report
	from, err := openSource(content, decode, options, &opening)
	if err != nil {
		return nil, err
	}
	if from.isSheet {
		options.Separator = sheetSeparator
	}
	start := newScanner(from.text, options)
	if strings.TrimSpace(start.text) == "" {
		return nil, errors.New("there is nothing to read: the file is empty, or skip and last_line leave no line of it")
	}
	b, err := readBody(start, options, from.isSheet)
	if err != nil {
		return nil, err
	}
	t, err := b.finish()
	if err != nil {
		return nil, err
	}
	facts := []string{english.Count(t.Rows(), "row") + " of " + english.Count(len(t.Columns), "column")}
	if from.part != "" {
		facts[0] += " from " + from.part
	}
	if !from.isSheet {
		facts = append(facts, from.encoding)
	}
	if !from.isSheet && b.start.separator != 0 {
		facts = append(facts, separatorName(b.start.separator))
	}
	return &Result{t, strings.Join(append(facts, b.facts...), "; "), append(opening.warnings(), b.warnings()...)}, nil
}

// readBody reads the rows, as cells between separators or else as values with labels beside them.
func readBody(start scanner, options Options, fromWorkbook bool) (*body, error) {
	split, digits, err := findSplit(start, options)
	if start.separator == 0 && options.Header == 0 {
		if log := findLabelledLog(start); log.digits > 0 && log.isBetterThan(split, digits) {
			return log.read(options)
		}
	}
	if err != nil {
		return nil, err
	}
	b := &body{options: options, fromWorkbook: fromWorkbook}
	b.layout, err = findLayout(split, options.Header, &b.report)
	if err != nil {
		return nil, err
	}
	return b, b.read()
}
