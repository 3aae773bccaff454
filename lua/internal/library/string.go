package library

import (
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// String is the string library. It works on bytes, and leaves those outside ASCII alone.
func String() Functions {
	return Functions{
		"byte":   stringByte,
		"char":   stringChar,
		"find":   find,
		"format": format,
		"gfind":  gmatch,
		"gmatch": gmatch,
		"gsub":   gsub,
		"len":    func(L *glua.LState) int { return returnNumber(L, len(Text(L, 1))) },
		"lower":  changeCase('A', 'a'),
		"match":  match,
		"rep":    repeat,
		"reverse": func(L *glua.LState) int {
			bytes := []byte(Text(L, 1))
			slices.Reverse(bytes)
			return returnText(L, string(bytes))
		},
		"sub": func(L *glua.LState) int {
			return returnText(L, Substring(Text(L, 1), Integer(L, 2), OptionalInteger(L, 3, -1)))
		},
		"upper": changeCase('a', 'A'),
	}
}

// fromStart turns a negative position, which counts from the end, into one that counts from 1.
func fromStart(text string, position int) int {
	if position < 0 {
		return max(len(text)+position+1, 0)
	}
	return position
}

// Substring is string.sub.
func Substring(text string, first, last int) string {
	first, last = max(fromStart(text, first), 1), min(fromStart(text, last), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func stringByte(L *glua.LState) int {
	first := OptionalInteger(L, 2, 1)
	bytes := Substring(Text(L, 1), first, OptionalInteger(L, 3, first))
	for i := range len(bytes) {
		L.Push(glua.LNumber(bytes[i]))
	}
	return len(bytes)
}

func stringChar(L *glua.LState) int {
	bytes := make([]byte, L.GetTop())
	for i := range bytes {
		code := Integer(L, i+1)
		bytes[i] = byte(code)
		if int(bytes[i]) != code {
			L.ArgError(i+1, "invalid value; a byte is 0 to 255")
		}
	}
	return returnText(L, string(bytes))
}

func changeCase(from, to byte) glua.LGFunction {
	return func(L *glua.LState) int {
		bytes := []byte(Text(L, 1))
		for i, c := range bytes {
			if c-from < 26 {
				bytes[i] = c - from + to
			}
		}
		return returnText(L, string(bytes))
	}
}

func repeat(L *glua.LState) int {
	text := Text(L, 1)
	times := Integer(L, 2)
	separator := OptionalText(L, 3, "")
	if times < 1 {
		return returnText(L, "")
	}
	CheckLength(L, float64(len(text)+len(separator))*float64(times))
	return returnText(L, strings.TrimSuffix(strings.Repeat(text+separator, times), separator))
}
