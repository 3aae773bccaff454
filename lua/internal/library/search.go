package library

import (
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
	"github.com/simsh/simsh/lua/internal/pattern"
)

// A search is a matcher with its last match, in Lua's terms.
type search struct {
	*pattern.Matcher
	L       *glua.LState
	subject string
	whole   pattern.Span
}

func newSearch(L *glua.LState, subject, sought string) *search {
	return &search{Matcher: pattern.New(contextOf(L), subject, sought), L: L, subject: subject}
}

func (s *search) find(from int) (found bool) {
	s.whole, found = s.Find(from)
	check(s.L, s.Err)
	return found
}

// resume is where to look next; after an empty match, that is one byte on.
func (s *search) resume() int { return max(s.whole.End, s.whole.Start+1) }

func (s *search) value(span pattern.Span) glua.LValue {
	if span.IsPosition {
		return glua.LNumber(span.Start + 1)
	}
	return glua.LString(s.subject[span.Start:span.End])
}

// captures are those of the pattern, or else the whole match.
func (s *search) captures() []glua.LValue {
	if len(s.Captures) == 0 {
		return []glua.LValue{s.value(s.whole)}
	}
	values := make([]glua.LValue, len(s.Captures))
	for i, span := range s.Captures {
		values[i] = s.value(span)
	}
	return values
}

func searchStart(L *glua.LState, subject string) int {
	return min(max(fromStart(subject, OptionalInteger(L, 3, 1))-1, 0), len(subject))
}

func find(L *glua.LState) int {
	subject, sought := Text(L, 1), Text(L, 2)
	from := searchStart(L, subject)
	if L.ToBool(4) || !strings.ContainsAny(sought, "^$*+?.([%-") {
		if at := strings.Index(subject[from:], sought); at >= 0 {
			return Return(L, glua.LNumber(from+at+1), glua.LNumber(from+at+len(sought)))
		}
	} else if s := newSearch(L, subject, sought); s.find(from) {
		return Return(L, glua.LNumber(s.whole.Start+1), glua.LNumber(s.whole.End)) + Return(L, s.captures()[:len(s.Captures)]...)
	}
	return Return(L, glua.LNil)
}

func match(L *glua.LState) int {
	if s := newSearch(L, Text(L, 1), Text(L, 2)); s.find(searchStart(L, s.subject)) {
		return Return(L, s.captures()...)
	}
	return Return(L, glua.LNil)
}

func gmatch(L *glua.LState) int {
	subject := Text(L, 1)
	sought := Text(L, 2)
	from := 0
	if strings.HasPrefix(sought, "^") { // Here it is no anchor.
		sought = "%" + sought
	}
	return Return(L, L.NewFunction(func(L *glua.LState) int {
		s := newSearch(L, subject, sought)
		if !s.find(from) {
			return 0
		}
		from = s.resume()
		return Return(L, s.captures()...)
	}))
}

func gsub(L *glua.LState) int {
	s := newSearch(L, Text(L, 1), Text(L, 2))
	L.CheckTypes(3, glua.LTString, glua.LTNumber, glua.LTTable, glua.LTFunction)
	most := OptionalInteger(L, 4, len(s.subject)+1)
	if s.Anchored() {
		most = min(most, 1)
	}
	var result strings.Builder
	write := func(text string) {
		CheckLength(L, float64(result.Len()+len(text)))
		result.WriteString(text)
	}
	count, copied := 0, 0
	for from := 0; count < most && s.find(from); from = s.resume() {
		write(s.subject[copied:s.whole.Start])
		if template, ok := AsText(L.Get(3)); ok {
			s.expand(template, write)
		} else {
			write(s.lookUp(L.Get(3)))
		}
		count++
		copied = s.whole.End
	}
	write(s.subject[copied:])
	return Return(L, glua.LString(result.String()), glua.LNumber(count))
}

func (s *search) expand(template string, write func(string)) {
	for {
		plain, rest, _ := strings.Cut(template, "%")
		write(plain)
		if rest == "" {
			if plain != template {
				s.L.RaiseError("%s", "invalid use of '%' in replacement string; write %% for a percent sign")
			}
			return
		}
		switch n := int(rest[0] - '0'); {
		case n > 9:
			write(rest[:1])
		case n == 0, n == 1 && len(s.Captures) == 0:
			write(s.subject[s.whole.Start:s.whole.End])
		case n > len(s.Captures):
			s.L.RaiseError("invalid capture index %%%d in replacement string", n)
		case s.Captures[n-1].IsPosition:
			write(number.Format(float64(s.Captures[n-1].Start + 1)))
		default:
			write(s.subject[s.Captures[n-1].Start:s.Captures[n-1].End])
		}
		template = rest[1:]
	}
}

// lookUp asks a table or function for the replacement.
func (s *search) lookUp(replacer glua.LValue) string {
	var value glua.LValue
	if replacer.Type() == glua.LTTable {
		value = s.L.GetTable(replacer, s.captures()[0])
	} else {
		value = call(s.L, replacer, s.captures()...)
	}
	if glua.LVIsFalse(value) {
		value = s.value(s.whole)
	}
	text, ok := AsText(value)
	if !ok {
		s.L.RaiseError("invalid replacement value (a %s)", TypeName(value))
	}
	return text
}
