package chunk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	curlyQuotes    = "“”‘’„‚«»"
	curlyQuoteHint = `Lua needs straight quotes (" or '); word processors turn them into curly quotes`
)

// foreignSymbolHint is "" unless text is an operator of another language.
func foreignSymbolHint(text string) string {
	switch text {
	case "!=", "!==", "<>":
		return `Lua writes "not equal" as ~=`
	case "+=", "-=", "*=", "/=", "%=", "^=", "..=":
		return fmt.Sprintf("Lua has no %s; write x = x %s y", text, strings.TrimSuffix(text, "="))
	case "++":
		return "Lua has no ++; write x = x + 1"
	case "//":
		return "for floor division write math.floor(a / b); a comment starts with --"
	case "/*":
		return "a comment starts with --, or goes between --[[ and ]]"
	case "**":
		return "Lua writes a power as x^2"
	case "&&", "&":
		return "write 'and'; Lua 5.1 has no bitwise operators"
	case "||", "|":
		return "write 'or'; for |x| write math.abs(x)"
	case "!":
		return "write 'not'"
	case "~", "<<", ">>":
		return `Lua 5.1 has no bitwise operators; "not equal" is ~=`
	case "===":
		return "compare with =="
	case "=>", "=<":
		return "the comparisons are >= and <="
	case ":=":
		return "assign with ="
	case ".*", "./", ".^":
		return fmt.Sprintf("write %s with no dot; on arrays it works entry by entry", text[1:])
	case "@":
		return "for @(x) x^2 write function(x) return x^2 end; the product of matrices is a * b"
	case "?":
		return "for a ? b : c write a and b or c"
	}
	return ""
}

func foreignCharacterHint(r rune) string {
	plain := map[rune]string{
		'−': "-", '–': "- (or -- for a comment)", '—': "-- for a comment",
		'×': "*", '·': "*", '⋅': "*", '÷': "/", '≠': "~=", '≤': "<=", '≥': ">=",
		'²': "^2", '³': "^3", 'π': "math.pi", '√': "math.sqrt(x)", '…': "...", '°': "math.rad(degrees)", '`': `" or '`,
	}
	switch {
	case strings.ContainsRune(curlyQuotes, r):
		return curlyQuoteHint
	case plain[r] != "":
		return fmt.Sprintf("in place of %c write %s", r, plain[r])
	case unicode.IsLetter(r):
		return "a name can hold only A to Z, a to z, digits and _; spell the letter out, as in theta"
	case unicode.IsControl(r):
		return "this does not look like a plain text file"
	}
	return ""
}

func numberHint(digits, suffix string) string {
	switch {
	case strings.Contains(digits, ".."):
		return "put a space between a number and .."
	case suffix == "":
		return ""
	case suffix[0]|0x20 == 'e' && span(suffix[1:], isDigit) == span(suffix[1:], isWord):
		return "the exponent must be a whole number, as in 6.67e-11"
	}
	return fmt.Sprintf("a product needs its sign, as in %s * %s, and a name cannot start with a digit", digits, suffix)
}

func closerOf(opener string) string {
	switch opener {
	case "function", "if", "for", "while", "do":
		return "end"
	case "repeat":
		return "until"
	case "(":
		return ")"
	case "[":
		return "]"
	case "{":
		return "}"
	}
	return ""
}

// An opening is a bracket or block that is not yet closed.
type opening struct {
	token
	awaits string // its closer, or first "then" or "do"
}

// innermost is the last thing that tokens leave open.
func innermost(tokens []token) opening {
	open := []opening{{}}
	for _, t := range tokens {
		last := &open[len(open)-1]
		switch {
		case t.text == last.awaits && (t.text == "then" || t.text == "do"):
			last.awaits = "end"
		case t.text == last.awaits:
			open = open[:len(open)-1]
		case t.text == "elseif":
			last.awaits = "then"
		case t.text == "if":
			open = append(open, opening{t, "then"})
		case t.text == "for", t.text == "while":
			open = append(open, opening{t, "do"})
		case closerOf(t.text) != "":
			open = append(open, opening{t, closerOf(t.text)})
		}
	}
	return open[len(open)-1]
}

// unexpected explains the parser's bare "syntax error" at a token, or at the
// end of the text if index is past the last.
func (s *scanner) unexpected(index int) *SyntaxError {
	atEnd := index == len(s.tokens)
	culprit := s.tokens[min(index, len(s.tokens)-1)]
	open := innermost(s.tokens[:index])
	err := s.source.errorAt(culprit.offset, "", "")
	near, _, _ := strings.Cut(culprit.text, "\n")
	near = fmt.Sprintf("near '%.40s'", near)
	if atEnd {
		near = "at the end of the text"
		err.Incomplete = true
	}
	openLine := s.source.errorAt(open.offset, "", "").Line
	closes := slices.Contains([]string{"end", "until", ")", "]", "}"}, culprit.text)
	switch {
	case open.awaits == "then", open.awaits == "do":
		err.Message = fmt.Sprintf("'%s' expected %s", open.awaits, near)
	case open.awaits != "" && (atEnd || closes && culprit.text != open.awaits || open.text == "(" && openLine < err.Line):
		err.Message = fmt.Sprintf("'%s' expected (to close '%s' at line %d) %s", open.awaits, open.text, openLine, near)
	case open.awaits == "" && closes && !atEnd:
		err.Message = fmt.Sprintf("'%s' has nothing to close", culprit.text)
	default:
		err.Message = "syntax error " + near
	}
	err.Hint = cmp.Or(s.foreignLineHint(min(index, len(s.tokens)-1)), s.hint(index, open))
	return err
}

// notAStatement explains a name or field that ends before the token at index with nothing done to it.
func (s *scanner) notAStatement(index int) *SyntaxError {
	last := s.tokens[index-1]
	err := s.source.errorAt(last.offset, fmt.Sprintf("syntax error near '%s'", last.text), foreignWordHint(last.text))
	if index < len(s.tokens) && s.tokens[index].text == "==" {
		err.Hint = "assign with a single =; == compares"
	}
	err.Hint = cmp.Or(s.foreignLineHint(index-1), err.Hint)
	if err.Hint == "" && s.endsFunction(index) {
		err.Hint = "a function gives its result with return, as in function(x) return 2 * x end"
	}
	err.Hint = cmp.Or(err.Hint, "a value alone is not a statement; is an =, an operator or a call's () missing?")
	return err
}

// endsFunction reports whether the tokens from index on are the rest of an expression, and then the end of a function or of the text so far.
func (s *scanner) endsFunction(index int) bool {
	if innermost(s.tokens[:index]).text != "function" {
		return false
	}
	for _, t := range s.tokens[index:] {
		if t.text == "=" || isKeyword(t.text) && t.text != "and" && t.text != "or" {
			return t.text == "end"
		}
	}
	return true
}

// lineAround is the text of each token on the line of the one at index.
func (s *scanner) lineAround(index int) (line []string) {
	offset := s.tokens[index].offset
	start := strings.LastIndexByte(s.source.Text[:offset], '\n') + 1
	rest, _, _ := strings.Cut(s.source.Text[offset:], "\n")
	first, _ := slices.BinarySearchFunc(s.tokens, start, func(t token, offset int) int { return t.offset - offset })
	for _, t := range s.tokens[first:] {
		if t.offset > offset+len(rest) {
			break
		}
		line = append(line, t.text)
	}
	return line
}

// foreignLineHint is "" unless the line of a faulty token is plainly written in another language.
// The parser often fails some way after the word that shows it.
func (s *scanner) foreignLineHint(index int) string {
	line := append(s.lineAround(index), "")
	isName := func(text string) bool { return text != "" && isWord(text[0]) && !isDigit(text[0]) && !isKeyword(text) }
	for i, word := range line[:len(line)-1] {
		switch next := line[i+1]; {
		case word == "lambda" && (isName(next) || next == ":") && slices.Contains(line[i:], ":"):
			return "for lambda x: x * x write function(x) return x * x end"
		case word == "is" && i > 0 && (next == "None" || next == "not"):
			return "write x == nil, or x ~= nil"
		case word == "if" && i > 1 && slices.Contains(line[i:], "else") && !slices.Contains(line, "then"):
			return "for a if condition else b write condition and a or b"
		case word == "for" && slices.Contains(line[:i], "[") && !slices.Contains(line, "do"):
			return "Lua has no comprehensions; fill a list in a for loop, or write data.array(list):map(function(x) return 2 * x end)"
		case word == "in" && line[0] == "if":
			return "to test for a key write t[key] ~= nil; to search a list, loop over it"
		}
	}
	switch first, second := line[0], line[min(1, len(line)-1)]; {
	case first == "%" || first == "#" && len(line) > 3:
		return "a comment starts with --"
	case first == "print" && isName(second):
		return "print needs its brackets: print(x)"
	case second != "=" && second != "." && second != "[" && second != ",":
		return foreignWordHint(first)
	}
	return ""
}

func (s *scanner) hint(index int, open opening) string {
	at := func(offset int) string {
		if i := index + offset; i >= 0 && i < len(s.tokens) {
			return s.tokens[i].text
		}
		return ""
	}
	value := func(text string) bool { return text != "" && !isSymbol(text) && !isKeyword(text) }
	endsValue := value(at(-1)) || slices.Contains([]string{")", "}", "]", "end", "true", "false", "nil"}, at(-1))
	switch {
	case at(0) == "<" && (at(1) == "const" || at(1) == "close"):
		return "Lua 5.1 has no <" + at(1) + ">; leave it out"
	case at(0) == "=" && (open.awaits == "then" || open.text == "while" && open.awaits == "do"):
		return "compare with ==; a single = assigns"
	case open.awaits == "then":
		return "write: if condition then ... end"
	case open.awaits == "do" && open.text == "for":
		return "write: for i = 1, 10 do ... end, or: for i, v in ipairs(list) do ... end"
	case open.awaits == "do":
		return "write: while condition do ... end"
	case open.text == "[" && (at(0) == ":" || at(-1) == ":" || at(-2) == ":"):
		return "for a part of an array write a:slice(i, j), which counts from 1 and includes both ends"
	case open.text == "[" && at(0) == ",":
		return "write m:get(i, j) for a matrix, or t[i][j] for a list of lists"
	case at(0) == "#":
		return "a comment starts with --"
	case at(0) == "[":
		return "a list is written with braces: {1, 2, 3}"
	case at(0) == "=" && open.text == "(":
		return "named options go in braces, as in f{ name = value }; to compare, write =="
	case at(0) == "," && open.text == "(" && endsValue:
		return "brackets hold one value; write a vector as vec(1, 2), or a list as {1, 2}"
	case at(-2) == ":" && value(at(-1)) && (open.text != "{" || at(-4) != "{" && at(-4) != ","):
		return fmt.Sprintf("a method is called with (), as in x:%s(); a field is read with a dot, as in x.%[1]s", at(-1))
	case index == 0 && value(at(0)):
		return "a value alone is not a statement; to see it, write print(...)"
	case open.text == "{" && (at(0) == ":" || at(-1) == ":" || at(-2) == ":"):
		return "a field of a table is written name = value"
	case isKeyword(at(0)) && (at(1) == "=" || at(-1) == "." || at(-1) == "local"):
		return fmt.Sprintf("'%s' is a reserved word, so it cannot be a name", at(0))
	case (open.text == "{" || open.text == "(") && endsValue && value(at(0)):
		return "is a comma or an operator missing before this?"
	case at(0) == "" && open.awaits == "end" && s.hasElseIf():
		return "'else if' opens a second block, which needs its own 'end'; 'elseif' does not"
	}
	return ""
}

func foreignWordHint(word string) string {
	switch word {
	case "elif", "elsif":
		return "write 'elseif'"
	case "def":
		return "write: function name(x) ... end"
	case "var", "let", "const":
		return "declare a variable with 'local'"
	case "import", "from":
		return `math, vec, sim, data and plot are already there; load a file of your own with require("name")`
	case "try", "except":
		return "to catch an error write: local ok, message = pcall(function() ... end)"
	case "pass":
		return "a block may be empty; leave out 'pass'"
	case "global", "nonlocal":
		return "a function can assign to any variable from around it; leave this line out"
	case "hold":
		return "to add to a figure, go on from it, as in plot.line(x, y):scatter(x, z)"
	case "continue":
		return "Lua has no 'continue'; write 'goto next', and '::next::' before the loop's 'end'"
	case "endif", "endfor", "endwhile":
		return "every block closes with 'end'"
	}
	return ""
}

func (s *scanner) hasElseIf() bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool {
		return t.text == "else" && strings.HasPrefix(s.source.Text[t.offset:], "else if")
	})
}

func isKeyword(text string) bool {
	const keywords = " and break do else elseif end false for function goto if in local nil not or repeat return then true until while "
	return strings.Contains(keywords, " "+text+" ")
}
