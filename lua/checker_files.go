package lua

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const notTheAnswers sandboxError = "an answer reads only its own folder and what it has written"

// checkerDisk is the answer's sandbox, with the check's folder added for the check.
type checkerDisk struct {
	sandbox
	checker *Checker
}

func (c *Checker) confineFiles() {
	files := c.host.files
	c.folder = newFolder(files.scriptDir)
	c.answerDisk = sandbox{script: newFolder(c.marking.Answer), out: newFolder(files.outDir)}
	files.checker = c
	files.disk = checkerDisk{c.answerDisk, c}
}

func (d checkerDisk) OpenFile(path string, flag int) (file *os.File, err error) {
	if flag != os.O_RDONLY || d.Readable(path) {
		return d.sandbox.OpenFile(path, flag)
	}
	c := d.checker
	name, isInside := c.folder.local(path)
	if !c.IsTrusted() && (!isInside || !c.Permits("file "+name)) {
		return nil, &os.PathError{Op: "open", Path: path, Err: notTheAnswers}
	}
	err = c.folder.within(path, cannotRead, func(root *os.Root, name string) (err error) {
		file, err = root.Open(name)
		return err
	})
	return file, err
}

// candidates takes the place of [Files.candidates].
func (c *Checker) candidates(name string) []string {
	files := c.host.files
	if !filepath.IsLocal(name) {
		if filepath.IsAbs(name) || name == "" {
			return []string{name}
		}
		return []string{filepath.Join(c.marking.Answer, name)}
	}
	name = filepath.Clean(name)
	if c.isRunning() {
		return []string{c.checksPath(name)}
	}
	if files.written[files.Output(name)] {
		return []string{files.Output(name)}
	}
	paths := []string{c.answerFile(name)}
	handout := filepath.Join(files.scriptDir, name)
	if c.marking.Permissions["file "+name] || c.marking.Learn && isFile(handout) {
		paths = append(paths, handout)
	}
	return paths
}

// checksPath is the one place where the check finds a name: the same as in the solution's run. With a choice of places,
// an answer could supply one of the check's files, or a missing answer be taken from beside the check.
func (c *Checker) checksPath(name string) string {
	files := c.host.files
	wasWritten := files.written[files.Output(name)]
	if (wasWritten || !c.marking.Learn) && c.Permits("output "+name) {
		return files.Output(name)
	}
	if !isFile(filepath.Join(c.marking.Solution, name)) {
		return filepath.Join(files.scriptDir, name)
	}
	if c.marking.Learn && !slices.Contains(c.found.Files, name) {
		c.found.Files = append(c.found.Files, name)
	}
	return c.answerFile(name)
}

// isOwnFile reports whether a name that the check has loaded was found in the check's folder.
func (c *Checker) isOwnFile(name string) bool {
	path := c.candidates(name)[0]
	return c.folder.holds(path) && !c.answerDisk.Readable(path) && isFile(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// answerFile is the path of a file in the answer's folder.
func (c *Checker) answerFile(name string) string {
	return MatchCase(c.marking.Answer, cmp.Or(c.marking.Substitutes[name], name))
}

// MatchCase joins a folder and a relative path, each part of which may be in another letter case, as on Windows and macOS.
func MatchCase(folder, name string) string {
	for part := range strings.SplitSeq(filepath.ToSlash(name), "/") {
		if _, err := os.Lstat(filepath.Join(folder, part)); err != nil {
			entries, _ := os.ReadDir(folder)
			if i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), part) }); i >= 0 {
				part = entries[i].Name()
			}
		}
		folder = filepath.Join(folder, part)
	}
	return folder
}
