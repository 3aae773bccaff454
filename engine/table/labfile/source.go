package labfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/internal/limited"
)

var errOtherWorkbook = errors.New("this is a spreadsheet in a format other than .xlsx, or has a password; " +
	"save it as .xlsx or CSV, and load that")

var errTooLarge = fmt.Errorf("the file is larger than %d MB, the most that can be loaded; split it", maxBytes>>20)

func readAll(r io.Reader) ([]byte, error) {
	content, err := limited.ReadAll(r, maxBytes, errTooLarge)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // the caller knows the name
	}
	return content, err
}

// source is the text in which to look for a table.
type source struct {
	text, encoding string
	part           string // of the file, if it is an archive or a workbook
	isSheet        bool
}

// openSource gets the text of a plain file, of a file in a ZIP archive, or of a workbook's sheet.
func openSource(content []byte, decode Decoder, options Options, out *report) (source, error) {
	var archive *zip.Reader
	var err error
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) || bytes.HasPrefix(content, []byte("PK\x05\x06")) {
		archive, err = zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is ever used as a path
			return source{}, fmt.Errorf("the ZIP archive or workbook is damaged or cut short (%w); export it again", err)
		}
	}
	var s source
	switch workbook := archive != nil && isWorkbook(archive); {
	case options.File != "" && (archive == nil || workbook):
		return s, errors.New("the option file chooses among the files of a ZIP archive, and this is not one")
	case workbook:
		return readWorkbook(content, options.Sheet, out)
	case options.Sheet != "":
		return s, errors.New("the option sheet chooses among the sheets of an .xlsx workbook, and this is not one")
	case archive != nil:
		var name string
		content, name, err = unpack(archive, len(content), options.File)
		if err != nil {
			return s, err
		}
		s.part = strconv.Quote(name)
	}
	s.text, s.encoding, err = plainText(content, decode)
	return s, err
}

// unpack is the content of the wanted or the only table in a ZIP archive of the given size, and its name.
func unpack(archive *zip.Reader, packedSize int, wanted string) (content []byte, name string, _ error) {
	file, err := chooseFile(archive.File, wanted)
	if err != nil {
		return nil, "", err
	}
	// Measurements shrink some tenfold. Package zip fails a file that outgrows its stated size.
	const harmless, maxShrinkage = 16 << 20, 200
	if size := file.UncompressedSize64; size > maxBytes || size > harmless && size > maxShrinkage*uint64(packedSize) {
		return nil, "", fmt.Errorf("%v would unpack from %d kB to %d MB, which is too large to be measurements; "+
			"if it is, unpack it and load that",
			excerpt(file.Name), packedSize>>10, size>>20)
	}
	r, err := file.Open()
	if err == nil {
		defer r.Close()
		content, err = readAll(r)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%v in the ZIP archive is damaged or has a password (%w); unpack it and load that", excerpt(file.Name), err)
	}
	return content, file.Name, nil
}

func chooseFile(files []*zip.File, wanted string) (*zip.File, error) {
	var matches []*zip.File
	var tables []string
	for _, file := range files {
		name := strings.ReplaceAll(file.Name, `\`, "/")
		if name == "xl/workbook.bin" || name == "content.xml" {
			return nil, errOtherWorkbook
		}
		if name == wanted && wanted != "" {
			return file, nil
		}
		base, extension := path.Base(name), path.Ext(name)
		isTable := slices.Contains([]string{".csv", ".tsv", ".txt", ".dat"}, strings.ToLower(extension)) &&
			base[0] != '.' && path.Base(path.Dir(name)) != "meta"
		if isTable {
			tables = append(tables, name)
		}
		if isTable && (wanted == "" || wanted == base || wanted+extension == base) {
			matches = append(matches, file)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	} else if len(tables) == 0 {
		return nil, errors.New("the ZIP archive holds no .csv, .tsv, .txt or .dat file; export the data as CSV")
	}
	advice := fmt.Sprintf("it holds %s. Choose one, as in { file = %q }", listed(tables), tables[0])
	if len(matches) == 0 {
		return nil, fmt.Errorf("the ZIP archive has no file %q; %s", wanted, advice)
	}
	return nil, errors.New("the ZIP archive has several tables; " + advice)
}

// headBytes is how many bytes are enough to tell what kind of file it is.
const headBytes = 4096

// plainText decodes a file, and refuses one that is binary or markup.
func plainText(content []byte, decode Decoder) (text, encoding string, _ error) {
	if bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")) {
		return "", "", errOtherWorkbook
	}
	text, encoding = decode(content)
	// Old programs end a file with Ctrl-Z, and loggers pad one with zeros.
	text = strings.TrimRight(strings.TrimLeft(text, "\ufeff"), "\x1a\x00")
	head := text[:min(len(text), headBytes)]
	controls := 0
	for _, char := range []byte(head) {
		if char < ' ' && !strings.ContainsRune("\t\r\n\f", rune(char)) {
			controls++
		}
	}
	const strays, rarity = 4, 20 // in random bytes one in nine is a control character
	isMarkup := slices.ContainsFunc([]string{"<?xml", "<!doctype", "<html", "<document", `{\rtf`, "%pdf", `{"`, "{\n", "[{", "[\n"},
		func(start string) bool { return strings.HasPrefix(strings.ToLower(head), start) })
	if isMarkup || controls > strays+len(head)/rarity {
		return "", "", errors.New("this is not a table in plain text; export the data as CSV from the program that made it, and load that")
	}
	return text, encoding, nil
}
