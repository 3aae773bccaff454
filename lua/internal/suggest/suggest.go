// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"strings"

	"github.com/simsh/simsh/internal/foreign"
)

// Nearest returns the candidate closest to name, if one is close enough to be
// a slip of the hand. Case is ignored, swapping two neighbouring letters counts
// as one edit, and the order of the candidates does not affect the result.
func Nearest(name string, candidates []string) (string, bool) {
	typed := []rune(strings.ToLower(name))
	// One edit in three letters, so that x never suggests y.
	allowed := min(len(typed)/3, 3)
	best, least := "", allowed+1
	for _, candidate := range candidates {
		if candidate == name || Differ(name, candidate) {
			continue
		}
		known := []rune(strings.ToLower(candidate))
		if len(known)-len(typed) > allowed || len(typed)-len(known) > allowed {
			continue
		}
		if strings.ReplaceAll(candidate, "_", "") == name {
			return candidate, true
		}
		if edits := distance(typed, known); edits < least || edits == least && candidate < best {
			best = candidate
			least = edits
		}
	}
	return best, least <= allowed
}

// Differ reports whether a name means something else than a known one, however alike they look: it has another number,
// as rk45 and rk4, or another axis, as vy0 and vx0, or is a short word of its own, as sum and sim.
func Differ(name, known string) bool {
	if strings.EqualFold(name, known) {
		return false
	}
	number := func(text string) string { return text[len(strings.TrimRight(text, "0123456789")):] }
	return number(name) != "" && number(name) != number(known) ||
		anyAxis(name) == anyAxis(known) ||
		len(name) <= longestConfusable && foreign.IsWord(name)
}

const longestConfusable = 4

var anyAxis = strings.NewReplacer("y", "x", "z", "x").Replace

// distance is the optimal string alignment distance.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := 1
			if a[i-1] == b[j-1] {
				change = 0
			}
			row[j] = min(previous[j]+1, row[j-1]+1, previous[j-1]+change)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
