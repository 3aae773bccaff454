package chunk

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/simsh/simsh/lua/internal/number"
)

// A token has its offset in the source, and in the clean text.
type token struct {
	text          string
	offset, clean int
}

// A scanner goes before the library's lexer, which accepts "1e" and "\300",
// trips on form feeds and "--[=" comments, and cannot name a foreign character.
// It writes a clean text with the same lines, and keeps the tokens for hints.
type scanner struct {
	source *Source
	at     int
	clean  strings.Builder
	tokens []token
	open   int // brackets, for each of which the parser would take a kilobyte
}

func (s *scanner) rest() string { return s.source.Text[s.at:] }

func (s *scanner) copy(length int) {
	s.clean.WriteString(s.rest()[:length])
	s.at += length
}

func (s *scanner) scan() *SyntaxError {
	for s.rest() != "" {
		var err *SyntaxError
		switch r, size := utf8.DecodeRuneInString(s.rest()); {
		case r == '\n':
			s.copy(1)
		case unicode.IsSpace(r), r == '\u200b', r == '\ufeff': // with no-break and zero-width spaces
			s.clean.WriteByte(' ')
			s.at += size
		case strings.HasPrefix(s.rest(), "--"):
			err = s.comment()
		default:
			next := token{offset: s.at, clean: s.clean.Len()}
			err = s.token()
			next.text = s.source.Text[next.offset:s.at]
			s.tokens = append(s.tokens, next)
			switch next.text {
			case "(", "{", "[":
				s.open++
				if s.open > maxDepth {
					return s.source.errorAt(next.offset, tooDeep, "")
				}
			case ")", "}", "]":
				s.open--
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) token() *SyntaxError {
	rest := s.rest()
	switch first := rest[0]; {
	case isDigit(first), first == '.' && len(rest) > 1 && isDigit(rest[1]):
		return s.number()
	case isWord(first):
		s.copy(span(rest, isWord))
	case first == '"', first == '\'':
		return s.quoted()
	case longCloser(rest) != "":
		length, err := s.long("string")
		s.copy(length)
		return err
	default:
		return s.symbol()
	}
	return nil
}

func (s *scanner) comment() *SyntaxError {
	s.at += len("--")
	if longCloser(s.rest()) == "" {
		s.at += span(s.rest(), func(c byte) bool { return c != '\n' })
		return nil
	}
	length, err := s.long("comment")
	s.clean.WriteString(" " + strings.Repeat("\n", strings.Count(s.rest()[:length], "\n")))
	s.at += length
	return err
}

// longCloser is what closes the long bracket that text opens, or "".
func longCloser(text string) string {
	inside, opens := strings.CutPrefix(text, "[")
	level := span(inside, func(c byte) bool { return c == '=' })
	if !opens || !strings.HasPrefix(inside[level:], "[") {
		return ""
	}
	return "]" + inside[:level] + "]"
}

func (s *scanner) long(what string) (length int, err *SyntaxError) {
	closer := longCloser(s.rest())
	end := strings.Index(s.rest(), closer)
	if end < 0 {
		err = s.source.errorAt(s.at, "unfinished long "+what, "close it with "+closer)
		err.Incomplete = true
		return 0, err
	}
	return end + len(closer), nil
}

func (s *scanner) number() *SyntaxError {
	rest := s.rest()
	digits := span(rest, func(c byte) bool { return isDigit(c) || c == '.' })
	length := digits
	if after := rest[length:]; len(after) > 1 && after[0]|0x20 == 'e' && (after[1] == '+' || after[1] == '-') {
		length += 2
	}
	length += span(rest[length:], isWord)
	if length > digits && length+1 < len(rest) && rest[length] == '.' && isDigit(rest[length+1]) { // 1e2.5
		length += 1 + span(rest[length+1:], isWord)
	}
	text := rest[:length]
	if _, ok := number.Parse(text); !ok {
		return s.source.errorAt(s.at, fmt.Sprintf("malformed number near '%s'", text), numberHint(text[:digits], text[digits:]))
	}
	s.copy(length)
	return nil
}

func (s *scanner) quoted() *SyntaxError {
	start, quote := s.at, s.rest()[0]
	s.copy(1)
	for {
		s.copy(span(s.rest(), func(c byte) bool { return c != quote && c != '\\' && c != '\n' }))
		switch rest := s.rest(); {
		case rest == "", rest == `\`, rest[0] == '\n':
			hint := fmt.Sprintf("close it with %c on the same line; text of several lines goes between [[ and ]]", quote)
			if strings.ContainsAny(s.source.Text[start:s.at], curlyQuotes) {
				hint = curlyQuoteHint
			}
			return s.source.errorAt(start, "unfinished string", hint)
		case rest[0] == quote:
			s.copy(1)
			return nil
		}
		if err := s.escape(); err != nil {
			return err
		}
	}
}

// escape turns Lua 5.3's \xXX and \u{XXX} into decimal escapes.
func (s *scanner) escape() *SyntaxError {
	body := s.rest()[1:]
	if digits := min(span(body, isDigit), 3); digits == 3 && body[:3] > "255" {
		return s.source.errorAt(s.at, fmt.Sprintf(`escape sequence too large near '\%s'`, body[:3]), `write a backslash in a string as \\`)
	}
	if body[0] == 'x' && span(body[1:], isHex) >= 2 {
		code, _ := strconv.ParseUint(body[1:3], 16, 8)
		fmt.Fprintf(&s.clean, `\%03d`, code)
		s.at += len(`\xXX`)
		return nil
	}
	if inside, ok := strings.CutPrefix(body, "u{"); ok {
		digits := span(inside, isHex)
		if code, err := strconv.ParseInt(inside[:digits], 16, 32); err == nil && strings.HasPrefix(inside[digits:], "}") {
			for _, c := range utf8.AppendRune(nil, rune(code)) {
				fmt.Fprintf(&s.clean, `\%03d`, c)
			}
			s.at += len(`\u{}`) + digits
			return nil
		}
	}
	s.copy(2)
	return nil
}

func (s *scanner) symbol() *SyntaxError {
	rest := s.rest()
	for length := min(3, len(rest)); length > 0; length-- {
		text := rest[:length]
		if hint := foreignSymbolHint(text); hint != "" {
			return s.source.errorAt(s.at, fmt.Sprintf("unexpected symbol '%s'", text), hint)
		}
		if isSymbol(text) {
			s.copy(length)
			return nil
		}
	}
	r, size := utf8.DecodeRuneInString(rest)
	shown := rest[:size]
	if !unicode.IsPrint(r) || r == utf8.RuneError {
		shown = strings.Trim(strconv.QuoteToASCII(shown), `"`)
	}
	return s.source.errorAt(s.at, fmt.Sprintf("unexpected symbol '%s'", shown), foreignCharacterHint(r))
}

func isSymbol(text string) bool {
	switch text {
	case "...", "..", "==", "~=", "<=", ">=", "::":
		return true
	}
	return len(text) == 1 && strings.Contains("+-*/%^#<>=(){}[];:,.", text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isHex(c byte) bool   { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isWord(c byte) bool  { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// span is the length of the run of accepted bytes that starts text.
func span(text string, accept func(byte) bool) int {
	for i := range len(text) {
		if !accept(text[i]) {
			return i
		}
	}
	return len(text)
}
