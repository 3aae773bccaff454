package mark

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simsh/simsh/internal/lazy"
	"github.com/simsh/simsh/lua"
)

// A student is one row of the marks.
type student struct {
	folder string
	name   string
	file   string // the name, made fit for a file and unique in any letter case

	status  status
	problem string // why the run did not reach its end, or did not start
	note    string // where the answer was found, if not in the usual place, and which of its files are absent
	score   *score
	missed  []string // settings whose lack may have cost it points
	copies  []string // files such as "answer (1).lua", which may be what the student meant to hand in
	// skippedNaN is the check's warning that it left out a NaN, which may have earned it points.
	skippedNaN string
}

// students lists the folders, and refuses an arrangement in which an answer could read what it must not, or a file could be lost.
func (c *Class) students() ([]*student, error) {
	if info, err := os.Stat(c.Solution); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("--solution %s is not a folder; give the folder that holds your own answer", c.Solution)
	}
	var students []*student
	seen := map[string]bool{}
	for _, folder := range c.Folders {
		if absolute, _ := filepath.Abs(folder); !seen[absolute] {
			seen[absolute] = true
			students = append(students, &student{folder: filepath.Clean(folder)})
		}
	}
	if err := c.checkNesting(students); err != nil {
		return nil, err
	}
	nameStudents(students)
	return students, nil
}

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

// nameStudents uses the last part of each path, and as many parts before it as it takes to tell two apart.
func nameStudents(students []*student) {
	unnamed := students
	for parts := 1; len(unnamed) > 0; parts++ {
		counts := map[string]int{}
		for _, s := range unnamed {
			absolute, _ := filepath.Abs(s.folder)
			all := strings.Split(filepath.ToSlash(absolute), "/")
			s.name = strings.Join(all[max(len(all)-parts, 0):], "/")
			counts[s.name]++
		}
		unnamed = slices.DeleteFunc(slices.Clone(unnamed), func(s *student) bool { return counts[s.name] == 1 })
	}
	taken := map[string]bool{}
	for _, s := range students {
		s.name = strings.ToValidUTF8(s.name, "\uFFFD")
		stem := strings.NewReplacer("/", " - ", ":", "").Replace(s.name)
		const longest = 240 // Most file systems allow 255 bytes.
		stem = strings.ToValidUTF8(stem[:min(len(stem), longest)], "")
		s.file = stem
		for n := 2; taken[strings.ToLower(s.file)]; n++ {
			s.file = fmt.Sprintf("%s (%d)", stem, n)
		}
		taken[strings.ToLower(s.file)] = true
	}
}

// findAnswer gives the folder that holds the answer's files: the student's own, or the only one below it that does,
// as when an archive has been unpacked. If there is none, it sets the status.
func (s *student) findAnswer(files []string) string {
	var found []string
	var err error
	if s.problem == "" {
		found, err = foldersWith(s.folder, files)
		s.copies = numberedCopies(s.folder, files)
	}
	switch {
	case s.problem != "":
	case errors.Is(err, fs.ErrNotExist):
		s.problem = "There is no such folder."
	case err != nil:
		s.problem = "The folder cannot be read: " + err.Error()
	case len(found) == 0:
		s.problem = "The folder has no " + strings.Join(files, " or ") + "."
	case len(found) > 1:
		s.problem = "There is more than one answer, in " + strings.Join(found[:2], " and in ") + "."
	default:
		if found[0] != "." {
			s.note = "The answer was found in " + found[0] + "."
		}
		folder := filepath.Join(s.folder, found[0])
		for _, name := range files {
			if !exists(lua.MatchCase(folder, name)) {
				s.note = strings.TrimSpace(s.note + " The folder has no " + name + ".")
			}
		}
		return folder
	}
	s.status = statusMissing
	return ""
}

// copyNumber matches what a browser adds to the name of a file that it has downloaded before.
var copyNumber = lazy.Regexp(`( ?\(\d+\)|-\d+)(\.\w+)$`)

// numberedCopies lists the files in a folder that would be among the answer's files but for such a number.
func numberedCopies(folder string, files []string) (copies []string) {
	entries, _ := os.ReadDir(folder) // findAnswer reports a folder that cannot be read.
	isWanted := func(name string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return strings.EqualFold(file, name) })
	}
	for _, entry := range entries {
		if name := entry.Name(); !isWanted(name) && isWanted(copyNumber().ReplaceAllString(name, "$2")) {
			copies = append(copies, name)
		}
	}
	return copies
}

// foldersWith lists the highest folders under top that hold any of the files, by their paths from top. It follows no link.
func foldersWith(top string, files []string) (found []string, _ error) {
	const maxDepth = 4
	if info, err := os.Stat(top); err == nil && !info.IsDir() {
		return nil, errors.New("it is a file; put it in a folder with the student's name, or if it is an archive, unpack it")
	}
	err := fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && path == ".":
			return err
		case err != nil || !entry.IsDir():
			return nil
		case path != "." && (entry.Name()[0] == '.' || entry.Name() == "__MACOSX") || strings.Count(path, "/") == maxDepth:
			return fs.SkipDir
		case slices.ContainsFunc(files, func(name string) bool { return exists(lua.MatchCase(filepath.Join(top, path), name)) }):
			found = append(found, path)
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}
