// Package pattern matches Lua 5.1's string patterns, and can be interrupted.
package pattern

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

const (
	noMatch     = -1
	maxCaptures = 32
	maxDepth    = 10000 // repetitions and captures in one pattern
	pollEvery   = 4096  // steps; some tens of microseconds
)

// A Span is subject[Start:End]. For the capture "()", IsPosition is set.
type Span struct {
	Start, End int
	IsPosition bool
}

// A Matcher looks for one pattern in one subject.
type Matcher struct {
	// Captures belong to the last match.
	Captures []Span
	// Err is why the search stopped: a malformed pattern, or the context's error.
	Err error

	ctx              context.Context
	subject, pattern string
	anchored         bool
	steps, depth     int
}

// New makes a Matcher. A leading ^ ties a match to where its search starts.
func New(ctx context.Context, subject, pattern string) *Matcher {
	pattern, anchored := strings.CutPrefix(pattern, "^")
	return &Matcher{ctx: ctx, subject: subject, pattern: pattern, anchored: anchored}
}

// Anchored reports whether the pattern starts with ^.
func (m *Matcher) Anchored() bool { return m.anchored }

// Find gives the first match that starts at or after from.
func (m *Matcher) Find(from int) (Span, bool) {
	for start := from; start <= len(m.subject) && m.Err == nil; start++ {
		m.Captures = m.Captures[:0]
		if end := m.match(start, 0); end != noMatch && m.Err == nil {
			return Span{Start: start, End: end}, true
		}
		if m.anchored {
			break
		}
	}
	return Span{}, false
}

func (m *Matcher) fail(message string) int {
	if m.Err == nil {
		m.Err = errors.New(message)
	}
	return noMatch
}

// match gives the end of a match of pattern[p:] that starts at subject[s].
func (m *Matcher) match(s, p int) int {
	m.steps++
	if m.steps%pollEvery == 0 && m.Err == nil {
		m.Err = m.ctx.Err()
	}
	if m.depth == maxDepth || m.Err != nil {
		return m.fail("pattern too complex")
	}
	m.depth++
	end := m.sequence(s, p)
	m.depth--
	return end
}

func (m *Matcher) sequence(s, p int) int {
	for s != noMatch && p < len(m.pattern) {
		item := m.pattern[p:]
		switch {
		case item[0] == '(':
			return m.open(s, p)
		case item[0] == ')':
			return m.close(s, p)
		case item == "$":
			if s < len(m.subject) {
				return noMatch
			}
			return s
		case strings.HasPrefix(item, "%b"):
			s, p = m.balanced(s, item[2:]), p+4
		case strings.HasPrefix(item, "%f"):
			s, p = m.frontier(s, p+2)
		case len(item) > 1 && item[0] == '%' && isDigit(item[1]):
			s, p = m.backReference(s, int(item[1]-'0')), p+2
		default:
			class := m.class(p)
			if class == "" {
				return noMatch
			}
			p += len(class)
			if p < len(m.pattern) && isRepeat(m.pattern[p]) {
				return m.repeat(s, class, p)
			}
			if !m.accepts(class, s) {
				return noMatch
			}
			s++
		}
	}
	for _, capture := range m.Captures {
		if s != noMatch && capture.End == noMatch {
			return m.fail("unfinished capture")
		}
	}
	return s
}

func isRepeat(c byte) bool { return c == '*' || c == '+' || c == '-' || c == '?' }

// repeat matches class as often as pattern[p] says, and then the rest.
func (m *Matcher) repeat(s int, class string, p int) int {
	shortest, longest := s, len(m.subject)
	switch m.pattern[p] {
	case '-':
		for ; m.Err == nil; s++ {
			if end := m.match(s, p+1); end != noMatch || !m.accepts(class, s) {
				return end
			}
		}
	case '+':
		shortest++
	case '?':
		longest = s + 1
	}
	for s < longest && m.accepts(class, s) {
		s++
	}
	for ; s >= shortest && m.Err == nil; s-- {
		if end := m.match(s, p+1); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *Matcher) open(s, p int) int {
	if len(m.Captures) == maxCaptures {
		return m.fail("too many captures")
	}
	capture := Span{Start: s, End: noMatch}
	if strings.HasPrefix(m.pattern[p:], "()") {
		capture.End = s
		capture.IsPosition = true
		p++
	}
	m.Captures = append(m.Captures, capture)
	end := m.match(s, p+1)
	if end == noMatch {
		m.Captures = m.Captures[:len(m.Captures)-1]
	}
	return end
}

func (m *Matcher) close(s, p int) int {
	for i := len(m.Captures) - 1; i >= 0; i-- {
		if m.Captures[i].End == noMatch {
			m.Captures[i].End = s
			end := m.match(s, p+1)
			if end == noMatch {
				m.Captures[i].End = noMatch
			}
			return end
		}
	}
	return m.fail("invalid pattern capture")
}

func (m *Matcher) backReference(s, n int) int {
	if n < 1 || n > len(m.Captures) || m.Captures[n-1].End == noMatch {
		return m.fail(fmt.Sprintf("invalid capture index %%%d", n))
	}
	capture := m.Captures[n-1]
	if capture.IsPosition || !strings.HasPrefix(m.subject[s:], m.subject[capture.Start:capture.End]) {
		return noMatch
	}
	return s + capture.End - capture.Start
}

func (m *Matcher) balanced(s int, pair string) int {
	if len(pair) < 2 {
		return m.fail("malformed pattern (missing arguments to '%b')")
	}
	if s == len(m.subject) || m.subject[s] != pair[0] {
		return noMatch
	}
	open := 1
	for s++; s < len(m.subject); s++ {
		switch m.subject[s] {
		case pair[1]:
			open--
			if open == 0 {
				return s + 1
			}
		case pair[0]:
			open++
		}
	}
	return noMatch
}

func (m *Matcher) frontier(s, p int) (nextS, nextP int) {
	if !strings.HasPrefix(m.pattern[p:], "[") {
		return m.fail("missing '[' after '%f' in pattern"), p
	}
	var before, after byte
	if s > 0 {
		before = m.subject[s-1]
	}
	if s < len(m.subject) {
		after = m.subject[s]
	}
	set := m.class(p)
	if set == "" || inSet(set, before) || !inSet(set, after) {
		return noMatch, p
	}
	return s, p + len(set)
}
