// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import "strings"

// Nearest returns the candidate closest to name, if one is close enough to be
// a slip of the hand. Case is ignored, swapping two neighbouring letters counts
// as one edit, and the order of the candidates does not affect the result.
func Nearest(name string, candidates []string) (string, bool) {
	typed := []rune(strings.ToLower(name))
	// One edit in three letters, so that x never suggests y.
	allowed := min(len(typed)/3, 3)
	best, least := "", allowed+1
	for _, candidate := range candidates {
		if candidate == name {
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
