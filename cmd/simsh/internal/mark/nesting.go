package mark

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// realPath is absolute and has no symbolic links. The path need not exist.
func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(realPath(parent), filepath.Base(absolute))
	}
	return absolute
}

// isWithin takes two real paths.
func isWithin(path, folder string) bool {
	rest, isUnder := strings.CutPrefix(path, folder)
	return isUnder && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// A place is something that no answer may read, unless it is that answer's own folder.
type place struct {
	title, path string
	student     *student // nil for the teacher's
}

// checkNesting refuses folders that lie inside each other, since an answer can read all that is under its own.
func (c *Class) checkNesting(students []*student) error {
	check := place{title: "the check", path: realPath(filepath.Join(c.Folder, c.Script))}
	solution := place{title: "the solution", path: realPath(c.Solution)}
	places := []place{check, solution, {title: "--out " + c.Out, path: realPath(c.Out)}}
	for _, s := range students {
		places = append(places, place{s.folder, realPath(s.folder), s})
	}
	for _, name := range outputs {
		output := filepath.Join(realPath(c.Out), name)
		if i := slices.IndexFunc(places, func(p place) bool { return isWithin(p.path, output) }); i >= 0 {
			return fmt.Errorf("%s is in %s, which marking replaces; give another --out", places[i].title, filepath.Join(c.Out, name))
		}
	}
	for _, own := range places {
		switch {
		case own.student == nil:
		case isLink(own.student.folder): // It may have come in a student's archive, which must not stop the marking of the others.
			if own.overlaps(places, check) {
				own.student.problem = "The folder is a link to files that are not this student's."
			}
		default:
			if inner, found := own.firstInside(places, solution); found {
				return fmt.Errorf("%s is inside %s, whose answer could read it; give each student a folder that holds only their own files", inner.title, own.title)
			}
		}
	}
	return nil
}

// overlaps reports whether p holds another place or lies in one. A folder that holds the check may hold anything, so it does not count.
func (p place) overlaps(places []place, check place) bool {
	return slices.ContainsFunc(places, func(other place) bool {
		return other != p && (isWithin(other.path, p.path) || isWithin(p.path, other.path) && !isWithin(check.path, other.path))
	})
}

// firstInside finds a place that p holds, other than a student's link. p may be the solution, for which a teacher may want a row.
func (p place) firstInside(places []place, solution place) (place, bool) {
	for _, other := range places {
		isSelf := other == p || other == solution && other.path == p.path
		if !isSelf && isWithin(other.path, p.path) && (other.student == nil || !isLink(other.student.folder)) {
			return other, true
		}
	}
	return place{}, false
}
