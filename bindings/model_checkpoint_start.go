package bindings

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/checkpoint"
)

// partNumber matches the number, and any body's name, that distinguishes parts of one kind in a label such as "body 3 (ball)".
var partNumber = regexp.MustCompile(`\d+( \(.*\))?`)

func (w *Workbench) warnOfChangedStart(name string, changes []checkpoint.Change) {
	const usualLines, maxLines = 8, 24
	changes = slices.DeleteFunc(changes, w.isOtherDefaultSeed)
	if len(changes) == 0 {
		return
	}
	// The first change of each kind is listed first, so that one change to many bodies does not push out the others.
	var first, repeated []checkpoint.Change
	seen := map[string]bool{}
	for _, change := range changes {
		if kind := partNumber.ReplaceAllString(change.Setting, ""); seen[kind] {
			repeated = append(repeated, change)
		} else {
			seen[kind] = true
			first = append(first, change)
		}
	}
	named := slices.Concat(first, repeated[:min(len(repeated), max(0, usualLines-len(first)))])
	lines := xslices.Map(named[:min(len(named), maxLines)], func(c checkpoint.Change) string {
		if c.Was == "" {
			return c.Setting + " has changed"
		}
		return fmt.Sprintf("%s was %s, and is now %s", c.Setting, c.Was, c.Now)
	})
	if more := len(changes) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	w.warnOnce(fmt.Sprintf("the run in %s goes on as it was saved, without these changes to the script's start; "+
		"to use them, make them after restore, or start afresh without that file:\n  %s", name, strings.Join(lines, "\n  ")))
}

// isOtherDefaultSeed finds a seed that differs only because the model was made earlier or later than the saved one.
func (w *Workbench) isOtherDefaultSeed(change checkpoint.Change) bool {
	given := func(text string) bool {
		seed, err := strconv.ParseUint(strings.Trim(text, `"`), 10, 64)
		return err == nil && w.host.GaveSeed(seed)
	}
	return change.Setting == "seed" && given(change.Was) && given(change.Now)
}
