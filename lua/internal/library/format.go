package library

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
)

// A directive is %[flags][width][.precision]verb.
type directive struct {
	flags, width, precision string // the precision has its point
	verb                    byte
}

func format(L *glua.LState) int {
	var result strings.Builder
	template, argument := Text(L, 1), 1
	for {
		plain, rest, found := strings.Cut(template, "%")
		result.WriteString(plain)
		if !found {
			return returnText(L, result.String())
		}
		var d directive
		d, template = cutDirective(L, rest)
		if d.verb == '%' {
			result.WriteByte('%')
			continue
		}
		argument++
		if argument > L.GetTop() {
			L.ArgError(argument, "no value")
		}
		result.WriteString(d.apply(L, argument))
		CheckLength(L, float64(result.Len()))
	}
}

func cutDirective(L *glua.LState, text string) (d directive, rest string) {
	const digits = "0123456789"
	rest = text
	take := func(set string) string {
		taken := rest[:len(rest)-len(strings.TrimLeft(rest, set))]
		rest = rest[len(taken):]
		return taken
	}
	d.flags, d.width = take("-+ #0"), take(digits)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		rest = after
		d.precision = "." + cmp.Or(take(digits), "0")
	}
	if len(d.width) > 2 || len(d.precision) > 3 {
		L.RaiseError("invalid format (width or precision too long)")
	}
	if rest == "" || !strings.Contains("cdiouxXeEfgGqs", rest[:1]) && text[0] != '%' {
		shown := text[:len(text)-len(rest)+min(len(rest), 1)]
		L.RaiseError("invalid option '%%%s' to 'format'; write %%%% for a percent sign", shown)
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func (d directive) apply(L *glua.LState, n int) string {
	switch d.verb {
	case 's':
		text := ToString(L, L.Get(n))
		if most, err := strconv.Atoi(strings.TrimPrefix(d.precision, ".")); err == nil {
			text = text[:min(most, len(text))]
		}
		return d.pad(text)
	case 'q':
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`).Replace(Text(L, n)) + `"`
	case 'c':
		return d.pad(string([]byte{byte(Integer(L, n))}))
	}
	x := Number(L, n)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return d.notFinite(x)
	}
	switch d.verb {
	case 'd', 'i':
		if math.Abs(x) >= 1<<63 { // C would print garbage.
			return fmt.Sprintf("%"+d.flags+d.width+".0f", x)
		}
		if int64(x) == 0 && d.precision == ".0" { // No digits; Go would drop the sign too.
			return d.pad(d.plus())
		}
		return d.print('d', int64(x))
	case 'o', 'u', 'x', 'X':
		return d.unsigned(L, n, x)
	}
	d.precision = cmp.Or(d.precision, ".6")
	return d.print(d.verb, x)
}

func (d directive) print(verb byte, value any) string {
	return fmt.Sprintf("%"+d.flags+d.width+d.precision+string(verb), value)
}

func (d directive) unsigned(L *glua.LState, n int, x float64) string {
	if x >= 1<<64 || x < -(1<<63) {
		L.ArgError(n, "number has no 64-bit integer representation")
	}
	bits := uint64(max(x, 0))
	if x < 0 {
		bits = uint64(int64(x))
	}
	d.flags = strings.NewReplacer("+", "", " ", "").Replace(d.flags)
	if d.verb == 'u' {
		return d.print('d', bits)
	}
	return d.print(d.verb, bits)
}

func (d directive) notFinite(x float64) string {
	text := number.Format(x)
	if x > 0 {
		text = d.plus() + text
	}
	if d.verb == 'E' || d.verb == 'G' {
		text = strings.ToUpper(text)
	}
	return d.pad(text)
}

// plus is what goes before a number that is not negative.
func (d directive) plus() string {
	for _, sign := range []string{"+", " "} {
		if strings.Contains(d.flags, sign) {
			return sign
		}
	}
	return ""
}

// pad counts bytes, as C does; Go's %s would count characters.
func (d directive) pad(text string) string {
	width, _ := strconv.Atoi(d.width)
	spaces := strings.Repeat(" ", max(width-len(text), 0))
	if strings.Contains(d.flags, "-") {
		return text + spaces
	}
	return spaces + text
}
