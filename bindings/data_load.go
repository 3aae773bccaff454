package bindings

import (
	"strings"

	"github.com/simsh/simsh/engine/table/labfile"
	"github.com/simsh/simsh/lua/charset"
	"github.com/simsh/simsh/lua/declare"
)

func declareLoad(w *Workbench) {
	const found = "found from the file"
	character := func(t declare.Type[string]) declare.Type[byte] {
		return declare.Map(t, func(text string) (byte, error) { return text[0], nil })
	}
	separator := declare.Option("separator",
		character(declare.String.Where(`one character, such as ",", ";", "\t" or " "`, func(text string) bool {
			return len(text) == 1 && strings.Contains(",;\t |:&~^", text)
		})), "The character between cells. A space means any run of spaces and tabs.").DefaultText(found)
	decimal := declare.Option("decimal", character(declare.Choice(".", ",")), "The decimal sign. The other of the two may then separate thousands.").
		DefaultText(found)
	encoding := declare.Option("encoding", declare.Choice(charset.Names()...), "How the file stores its text.").DefaultText(found)
	header := declare.Option("header",
		declare.OneOf(declare.Loose(declare.Count), declare.Loose(declare.Boolean)).Described("a line's number, true or false"),
		"The number of the line that names the columns; `true` for the first that is read, and `false` for none.").DefaultText(found)
	skip := declare.Option("skip", declare.Natural, "How many lines to ignore at the top.")
	lastLine := declare.Option("last_line", declare.Count, "The number of the last line to read.")
	member := declare.Option("file", declare.String, "Which file to read in a ZIP archive that holds several.")
	sheet := declare.Option("sheet", declare.String, "The name of the sheet to read in a workbook.").DefaultText("the first with numbers")

	declare.Func2(w.namespace("data"), "load",
		"The table in a file from a data logger, an instrument or a spreadsheet: text, a ZIP archive of it, or an `.xlsx` workbook. "+
			"It says on standard error what it found. "+
			"An empty cell is a missing value, and so is one that is not a number, which is reported with its line. "+
			"Where the file could mean two things, the error names the option that settles it.",
		declare.String.Arg("path"), declare.Options(separator, decimal, encoding, header, skip, lastLine, member, sheet).Arg("options"),
		func(path string, given *declare.Given) (any, error) {
			options := labfile.Options{
				Separator: separator.Of(given), Decimal: decimal.Of(given),
				Skip: skip.Of(given), LastLine: lastLine.Of(given), File: member.Of(given), Sheet: sheet.Of(given),
			}
			switch line := header.Of(given); line {
			case nil:
			case true:
				options.Header = options.Skip + 1
			case false:
				options.Header = labfile.NoHeader
			default:
				options.Header = line.(int)
			}
			return w.load(path, encoding.Of(given), options)
		}).Returns("Table").Example(`
		data.table{ ["Time (s)"] = { 0, 0.1, 0.2 }, ["Height (m)"] = { 1.5, 1.45, 1.3 } }:save("drop.csv")
		print(data.load("drop.csv").Height)`)
}

func (w *Workbench) load(path, encoding string, options labfile.Options) (any, error) {
	file, err := w.host.Files().Open(path)
	if err != nil {
		return nil, prefixed(err)
	}
	defer file.Close()
	decode := func(content []byte) (string, string) { return charset.Decode(content, encoding) }
	result, err := labfile.Read(file, decode, options)
	if err != nil {
		return nil, declare.Errorf("%s: %v", path, err)
	}
	w.log.Info(path + ": " + result.Summary)
	for _, warning := range result.Warnings {
		w.warn("%s: %s", path, warning)
	}
	return result.Table, nil
}
