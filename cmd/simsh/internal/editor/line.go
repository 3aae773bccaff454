package editor

import (
	"slices"

	"github.com/chzyer/readline"
	"github.com/rivo/uniseg"
)

// line is the text being edited and the cursor's place in it.
type line struct {
	text   []rune
	cursor int
}

// An edit is what a key does to the line.
type edit func(line) line

// replace puts text in place of the count runes before the cursor.
func (l line) replace(count int, text string) line {
	start, inserted := l.cursor-count, []rune(text)
	return line{slices.Concat(l.text[:start], inserted, l.text[l.cursor:]), start + len(inserted)}
}

// graphemeAt gives the bounds of the letter that holds a rune. A letter includes its accents, and may be an emoji of several runes.
func (l line) graphemeAt(index int) (start, end int) {
	for letters := uniseg.NewGraphemes(string(l.text)); end <= index && letters.Next(); {
		start, end = end, end+len(letters.Runes())
	}
	return start, end
}

func (l line) left() line {
	start, _ := l.graphemeAt(l.cursor - 1)
	return line{l.text, start}
}

func (l line) right() line {
	_, end := l.graphemeAt(l.cursor)
	return line{l.text, end}
}

// snapToGrapheme moves a cursor that is within a letter to its end.
func (l line) snapToGrapheme() line {
	_, end := l.graphemeAt(l.cursor - 1)
	return line{l.text, end}
}

func (l line) deleteBackward() line { return l.replace(l.cursor-l.left().cursor, "") }

// deleteForward is Delete, which readline takes for the end of input on an empty line.
func (l line) deleteForward() line {
	after := l.right()
	return after.replace(after.cursor-l.cursor, "")
}

// transpose is Ctrl-T, on which readline panics when the line has one character.
func (l line) transpose() line {
	end := l.right()
	middle := end.left()
	start := middle.left()
	if middle.cursor == 0 {
		return l
	}
	return end.replace(end.cursor-start.cursor, string(l.text[middle.cursor:end.cursor])+string(l.text[start.cursor:middle.cursor]))
}

// inFirstWord reports whether no word starts between the first rune and the cursor.
func (l line) inFirstWord() bool {
	for i := 1; i < l.cursor; i++ {
		if readline.IsWordBreak(l.text[i-1]) && !readline.IsWordBreak(l.text[i]) {
			return false
		}
	}
	return true
}
