// Package foreign knows the names that a user brings from Python, VPython, NumPy, SciPy, Matplotlib or MATLAB, and what stands for each here.
package foreign

import (
	"cmp"
	"slices"
	"strings"
)

// Synonym is the valid name that means what a foreign one does.
func Synonym(name string, valid []string) (string, bool) {
	for _, s := range synonyms {
		if hasWord(s.foreign, strings.ToLower(name)) && slices.Contains(valid, s.ours) && name != s.ours {
			return s.ours, true
		}
	}
	return "", false
}

// Advice says what to write for a name that an owner lacks, or is "". The owner is a class, a namespace or a library,
// or else Globals, List, Option or Choice. argument is how the script wrote the first argument of the call, if that is known.
func Advice(owner, name, argument string) string {
	for _, h := range hints {
		if hasWord(h.owners, owner) && hasWord(h.names, name) {
			return strings.NewReplacer("$name", name, "$1", cmp.Or(argument, "values"), "`", "").Replace(h.advice)
		}
	}
	return ""
}

// The owners that have no name of their own.
const (
	Globals = "_G"
	List    = "list"
	Option  = "option"
	Choice  = "choice"
)

// IsWord reports whether a name has a meaning of its own somewhere, and so is unlikely to be a typo for another.
func IsWord(name string) bool {
	return hasWord(mathematical, name) || slices.ContainsFunc(hints, func(h hint) bool { return hasWord(h.names, name) })
}

// Examples lists the code in the advice, so that a test can run it.
func Examples() (code []string) {
	for _, h := range hints {
		for _, name := range strings.Fields(h.names) {
			for i, part := range strings.Split(strings.NewReplacer("$name", name, "$1", "a").Replace(h.advice), "`") {
				if i%2 == 1 && !slices.Contains(code, part) {
					code = append(code, part)
				}
			}
		}
	}
	return code
}

func hasWord(words, word string) bool { return slices.Contains(strings.Fields(words), word) }
