package labfile

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"
)

// A Sheet is one of a workbook's, as text with a line for each row.
type Sheet struct {
	Name, Text string
	Warnings   []string
}

// sheetSeparator stands between the cells of a sheet's text. It favours neither decimal sign.
const sheetSeparator = '|'

func isWorkbook(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.ReplaceAll(f.Name, `\`, "/") == "xl/workbook.xml" })
}

func readWorkbook(content []byte, wanted string, out *report) (source, error) {
	sheet, err := ReadSheet(content, wanted)
	for _, warning := range sheet.Warnings {
		out.add(warning, warning) // Each is a topic of its own, since they have been counted already.
	}
	return source{text: sheet.Text, part: fmt.Sprintf("sheet %q", sheet.Name), isSheet: true}, err
}
