package pattern

import (
	"bytes"
	"errors"
	"fmt"
)

func hasPrefixFold(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && bytes.EqualFold(line[:len(prefix)], []byte(prefix))
}

func only(line []byte, characters string) bool { return len(bytes.Trim(line, characters)) == 0 }

func unsupported(name string) error {
	return fmt.Errorf("this is %s, which is not supported; the formats are RLE, plaintext, Life 1.05 and Life 1.06, "+
		"and Golly can save most others as RLE", name)
}

// detect goes by the comments that open a text and the first line after them.
func detect(text []byte) (format, error) {
	for _, foreign := range [...]struct{ opening, name string }{
		{"[M2]", "a Macrocell file"}, {"#MCell", "an MCell file"}, {"PK\x03\x04", "a ZIP archive"}, {"@RULE", "a Golly rule table"},
		{"\x89PNG", "a PNG image"}, {"GIF8", "a GIF image"}, {"<!DOCTYPE", "a web page"}, {"<html", "a web page"},
	} {
		if hasPrefixFold(bytes.TrimSpace(text), foreign.opening) {
			return nil, unsupported(foreign.name)
		}
	}
	var blocks, remarks bool
	var r reader
	for line := range r.lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0:
		case hasPrefixFold(line, "#Life 1.05"):
			return readBlocks, nil
		case hasPrefixFold(line, "#Life 1.06"):
			return readPairs, nil
		case hasPrefixFold(line, "#Life 1."):
			return nil, unsupported("a file of the kind " + quoted(line))
		case line[0] == '#':
			blocks = blocks || isCommand(line, "#P")
		case line[0] == '!':
			remarks = true
		case headerOpening.Match(line):
			return readRLE, nil
		case blocks && only(line, ".*"):
			return readBlocks, nil
		case remarks || only(line, ".O* ") || only(line, "."+liveMarks) && !bytes.ContainsAny(text, "$!"):
			return readPlaintext, nil
		default:
			return readRLE, nil
		}
	}
	if remarks {
		return readPlaintext, nil
	}
	return nil, errors.New(`there is no pattern in it; RLE looks like "bo$2bo$3o!"`)
}

// isCommand reports whether a line is the command, such as "#P", alone or before something other than a letter.
func isCommand(line []byte, command string) bool {
	rest, found := bytes.CutPrefix(line, []byte(command))
	return found && (len(rest) == 0 || rest[0] < 'A')
}
