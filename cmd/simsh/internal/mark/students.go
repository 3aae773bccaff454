package mark

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	copies  []string // unmarked files such as "answer (1).lua", which may be what the student meant to hand in
	// substitutes gives, for an absent file, its only such copy.
	substitutes map[string]string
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
