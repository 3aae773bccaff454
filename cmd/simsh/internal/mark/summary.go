package mark

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/simsh/simsh/internal/english"
)

// maxListed is the length of a list that is meant to be read at a glance.
const maxListed = 10

// summarize tells the teacher how the class did, and which answers need a look.
func (c *Class) summarize(out io.Writer, scheme *scheme, students []*student, earlier string) {
	var totals []float64
	var statuses []status
	counts := map[status]int{}
	for _, s := range students {
		if s.status != statusMissing {
			totals = append(totals, s.score.total())
		}
		if counts[s.status] == 0 {
			statuses = append(statuses, s.status)
		}
		counts[s.status]++
	}
	slices.SortStableFunc(statuses, func(a, b status) int { return cmp.Compare(counts[b], counts[a]) })
	var tally []string
	for _, status := range statuses {
		tally = append(tally, fmt.Sprint(counts[status], " ", status))
	}
	fmt.Fprintf(out, "Marked %s on %s: %s.\n", english.Count(len(students), "folder"), strings.Join(scheme.Files, ", "), strings.Join(tally, ", "))
	if len(totals) > 0 {
		fmt.Fprintf(out, "The mean of those handed in is %.3g out of %g.\n", sum(totals)/float64(len(totals)), scheme.total())
	}
	writeList(out, "Checks that were failed most:", mostFailed(scheme, students))
	writeList(out, "Answers to look at:", remarks(students))
	if len(scheme.Files) > 1 && counts[statusError] > 0 {
		fmt.Fprintln(out, "\nAn error ends an answer's run, so later checks earn nothing. To mark each problem on its own, put its checks in xpcall(function() … end, print).")
	}
	writeNotices(out, students)
	fmt.Fprintf(out, "\nThe marks are in %s, and a page for each student in %s.\n", filepath.Join(c.Out, marksFile), filepath.Join(c.Out, feedbackFolder))
	if earlier != "" {
		fmt.Fprintf(out, "The earlier ones are now in %s.\n", earlier)
	}
}

func writeList(out io.Writer, title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", title)
	for _, line := range lines[:min(len(lines), maxListed)] {
		fmt.Fprintf(out, "  %.200s\n", printable(line))
	}
	if len(lines) > maxListed {
		fmt.Fprintf(out, "  and %d more\n", len(lines)-maxListed)
	}
}

// writeNotice lists every line, unlike writeList, since nothing in the marks shows that these may be wrong.
func writeNotice(out io.Writer, title string, lines []string, advice string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", title)
	for _, line := range lines {
		fmt.Fprintf(out, "  %s\n", printable(line))
	}
	fmt.Fprintln(out, advice)
}

func writeNotices(out io.Writer, students []*student) {
	var copies, missed, skippedNaN []string
	missedBy := map[string][]string{} // the students' names, by setting
	for _, s := range students {
		if len(s.copies) > 0 {
			copies = append(copies, fmt.Sprintf("%.200s", s.name+": "+strings.Join(s.copies, ", ")))
		}
		for _, setting := range s.missed {
			missedBy[setting] = append(missedBy[setting], s.name)
		}
		if s.skippedNaN != "" {
			skippedNaN = append(skippedNaN, s.name+": "+s.skippedNaN)
		}
	}
	for _, setting := range slices.Sorted(maps.Keys(missedBy)) {
		missed = append(missed, "--set "+setting+": "+strings.Join(missedBy[setting], ", "))
	}
	writeNotice(out, "Files that were not marked, since their names have a number, as a browser gives to a second download:", copies,
		"If one of them is the answer, rename it and mark again.")
	writeNotice(out, "Answers that lost points, and may be right but for a --set value that they did not get:", missed,
		"An answer gets a value only by a sim.param that the solution declares too. Declare it there, or mend the answer's name for it, and mark again.")
	writeNotice(out, "Answers that earned points, and may be wrong where the check skipped a NaN:", skippedNaN,
		"Give sim.check the whole array, in which NaN never passes, and mark again.")
}

// printable keeps a student's text from steering the teacher's terminal.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, line)
}

func mostFailed(scheme *scheme, students []*student) (lines []string) {
	failed, unreached := map[string]int{}, map[string]int{}
	for _, s := range students {
		for _, name := range scheme.names {
			if s.score.hasFailed(name) {
				failed[name]++
			} else if s.score.isUnreached(name) && s.status != statusMissing {
				unreached[name]++
			}
		}
	}
	names := slices.DeleteFunc(slices.Clone(scheme.names), func(name string) bool { return failed[name]+unreached[name] == 0 })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(failed[b]-failed[a], unreached[b]-unreached[a]) })
	for _, name := range names {
		line := fmt.Sprintf("%3d  %s", failed[name], name)
		if unreached[name] > 0 {
			line += fmt.Sprintf(" (and %d did not reach it)", unreached[name])
		}
		lines = append(lines, line)
	}
	return lines
}

func remarks(students []*student) (lines []string) {
	for _, s := range students {
		remark, _, _ := strings.Cut(s.problem, "\n")
		if remark == "" && len(s.score.uncounted) > 0 {
			remark = fmt.Sprintf("The check %q did not count, since the solution's run did not make it, or not so often.", s.score.uncounted[0])
		}
		remark = cmp.Or(remark, s.note)
		if remark != "" {
			lines = append(lines, s.name+": "+remark)
		}
	}
	return lines
}
