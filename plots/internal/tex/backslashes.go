package tex

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Between quotes Lua turns a backslash and one of luaEscapes into the control character at the same place in luaControls,
// and drops a backslash before anything else.
const (
	luaEscapes  = "abfnrtv"
	luaControls = "\a\b\f\n\r\t\v"
)

var spellEscapes = strings.NewReplacer("\a", `\a`, "\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\v", `\v`)

// place is where in a formula some letters stand. That decides whether they are more likely a command or a word.
type place int

const (
	onBaseline place = iota
	inSuperscript
	inSubscript
	inUpright
	inText
)

// scriptSigns are the signs that are usual in a script or a unit. Other names there are words, as in F_{int} and T_{in}.
var scriptSigns = map[place][]string{
	inSuperscript: strings.Fields("pm mp circ prime dagger star infty hbar ell perp parallel cdot partial langle"),
	inSubscript:   strings.Fields("pm mp star infty ell perp parallel odot oplus uparrow downarrow"),
	inUpright:     strings.Fields("cdot circ AA"),
}

// word is a run of letters, which may be some variables followed by commands that have lost their backslashes.
type word struct {
	letters        string
	place          place
	operandFollows bool
}

// afterBackslash splits a word that is known to start with a command. It gives nil if it cannot.
func (w word) afterBackslash() []string {
	return w.split(func(string, bool) bool { return true })
}

// afterVariables splits all but the first n letters into commands. It gives nil if it cannot.
func (w word) afterVariables(n int) []string {
	w.letters = w.letters[n:]
	return w.split(func(name string, operandFollows bool) bool { return w.isLikely(name, n, operandFollows) })
}

// split divides the letters into commands, the longest first. The first of them must be accepted.
func (w word) split(accept func(name string, operandFollows bool) bool) []string {
	const longest = 40 // bounds the search
	if len(w.letters) > longest {
		return nil
	}
	for n := len(w.letters); n > 0; n-- {
		name, last := w.letters[:n], n == len(w.letters)
		if _, known := commands[name]; !known || !accept(name, w.operandFollows || !last) {
			continue
		}
		if last {
			return []string{name}
		}
		if rest := (word{w.letters[n:], w.place, w.operandFollows}).afterVariables(0); rest != nil {
			return append([]string{name}, rest...)
		}
	}
	return nil
}

// isLikely reports whether a command's name, which follows so many variables with no space, was meant as the command.
func (w word) isLikely(name string, variables int, operandFollows bool) bool {
	c := commands[name]
	isName := c.class == greek || c.class == function && c.text == name
	short := len(name) < 4
	switch {
	case w.place == inText:
		return false
	case strings.Contains(luaEscapes, name[:1]):
		// Its backslash would have left a control character. But "theta" is surely not t·h·η.
		return isName && len(name) > 2 && variables == 0
	case w.place >= inSubscript && variables > 0 && (short || variables > 1):
		return false
	case c.class == accent || c.class == font || c.class == fontSwitch || c.class == structure:
		return operandFollows
	case w.place != onBaseline:
		return c.class == greek || (isName || slices.Contains(scriptSigns[w.place], name)) && (variables == 0 || !short)
	case (c.class == relation || c.class == binary) && short && variables > 0:
		return operandFollows && variables == 1
	}
	return true
}

// restorer puts back the backslashes that Lua took from a formula between quotes.
type restorer struct {
	out strings.Builder
	// dropped says that the formula has no backslash, so that any may have been dropped.
	dropped bool
	// groups are the places of the open braces, and next is the place of the argument that comes next.
	groups []place
	next   place
	// integral says that there has been an integral sign.
	integral bool
	// brackets counts the open brackets, within which a comma is likely to be meant.
	brackets int
}

func restoreBackslashes(formula string) (string, error) {
	r := restorer{dropped: !strings.Contains(formula, `\`), groups: []place{onBaseline}}
	for formula != "" {
		length, err := r.step(formula)
		if err != nil {
			return "", err
		}
		formula = formula[length:]
	}
	return r.out.String(), nil
}

// step copies the start of the rest of a formula, and returns how many bytes it took.
func (r *restorer) step(rest string) (int, error) {
	c, here := rest[0], max(r.groups[len(r.groups)-1], r.next)
	if escape := strings.IndexByte(luaControls, c); escape >= 0 && leadingLetters(rest[1:]) != "" {
		w := newWord(luaEscapes[escape:escape+1]+rest[1:], here)
		names := w.afterBackslash()
		if names == nil {
			names = []string{w.letters} // The parser says that it is unknown.
		}
		r.writeCommands(names)
		return len(w.letters), nil
	}
	if r.dropped && leadingLetters(rest) != "" {
		return r.restoreWord(newWord(rest, here), rest)
	}
	switch {
	case c == '{':
		r.groups = append(r.groups, here)
	case c == '}' && len(r.groups) > 1:
		r.groups = r.groups[:len(r.groups)-1]
	case r.dropped && (c == ',' || c == ';') && r.wasSpace(rest[1:], here):
		r.out.WriteByte('\\')
	case c == '(' || c == '[':
		r.brackets++
	case c == ')' || c == ']':
		r.brackets--
	case r.dropped && (c == ',' || c == ';') && here == onBaseline && r.brackets == 0 && startsName(rest[1:]):
		return 0, errors.New(`between quotes \, and \; lose their backslashes; for a space write ~, and after a real comma put a space`)
	}
	if c != ' ' {
		r.next = map[byte]place{'^': inSuperscript, '_': inSubscript}[c]
	}
	r.out.WriteByte(c)
	return 1, nil
}

func startsName(text string) bool {
	return leadingLetters(text) != "" || strings.IndexAny(text, luaControls) == 0
}

func newWord(rest string, here place) word {
	letters := leadingLetters(rest)
	after := strings.TrimLeft(rest[len(letters):], " ")
	return word{letters, here, after != "" && !strings.ContainsAny(after[:1], "})=,^_")}
}

func (r *restorer) restoreWord(w word, rest string) (int, error) {
	const mostVariables, longestProduct = 3, 4
	if r.next != onBaseline && w.afterVariables(0) == nil {
		// An argument without braces is one letter.
		r.next = onBaseline
		r.out.WriteString(w.letters[:1])
		return 1, nil
	}
	for variables := range min(mostVariables+1, len(w.letters)) {
		if names := w.afterVariables(variables); names != nil {
			r.out.WriteString(w.letters[:variables])
			r.writeCommands(names)
			return len(w.letters), nil
		}
	}
	takesArgument := len(w.letters) > 2 && strings.HasPrefix(rest[len(w.letters):], "{")
	isLong := len(w.letters) > longestProduct && w.letters[1:] == strings.ToLower(w.letters[1:])
	if w.place != inText && takesArgument || w.place == onBaseline && isLong {
		return 0, fmt.Errorf(`%q is not a command that labels know; write a word as \mathrm{%[1]s}, and a product with spaces`, w.letters)
	}
	r.out.WriteString(w.letters)
	return len(w.letters), nil
}

func (r *restorer) writeCommands(names []string) {
	for _, name := range names {
		r.out.WriteString(`\` + name)
		r.integral = r.integral || strings.HasSuffix(name, "int")
		upright := inUpright
		if r.next == inSubscript || slices.Contains(r.groups, inSubscript) {
			upright = inSubscript // which holds a name, not a unit
		}
		r.next = onBaseline
		switch c := commands[name]; {
		case c.isText():
			r.next = inText
		case c.class == font && c.text == "upright":
			r.next = upright
		case c.class == fontSwitch:
			r.groups[len(r.groups)-1] = upright
		}
	}
}

// wasSpace reports whether a comma or a semicolon was \, or \; as is usual before a unit, within one, and before a differential.
func (r *restorer) wasSpace(after string, here place) bool {
	if here == inSubscript || here == inText {
		return false
	}
	startsUnit := func(start string) bool { return strings.HasPrefix(after, start) }
	return here == inUpright && leadingLetters(after) != "" || r.integral && strings.HasPrefix(after, "d") ||
		slices.ContainsFunc([]string{"mathrm", "\text", "{\rm", "\rm"}, startsUnit)
}
