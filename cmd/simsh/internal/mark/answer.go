package mark

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
	"github.com/simsh/simsh/internal/lazy"
	"github.com/simsh/simsh/lua"
)

// findAnswer gives the folder that holds the answer's files: the student's own, or the only one below it that does,
// as when an archive has been unpacked. If there is none, it sets the status.
func (s *student) findAnswer(files []string) string {
	var found []string
	var err error
	if s.problem == "" {
		found, err = foldersWith(s.folder, func(folder string) bool { return hasAny(folder, files) })
		if len(found) == 0 && err == nil {
			found, err = foldersWith(s.folder, func(folder string) bool { return len(numberedCopies(folder, files)) > 0 })
		}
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
		folder := filepath.Join(s.folder, found[0])
		s.chooseFiles(found[0], files)
		if hasAny(folder, files) || len(s.substitutes) > 0 {
			return folder
		}
		s.problem = "There is more than one answer: " + strings.Join(numberedCopies(folder, files), ", ") + "."
		s.note = ""
	}
	s.status = statusMissing
	return ""
}

// chooseFiles takes an absent file's numbered copy in its place, if there is only one, and notes what is unusual.
// The answer's folder is given by its path from the student's.
func (s *student) chooseFiles(path string, files []string) {
	var notes []string
	if path != "." {
		notes = append(notes, "The answer was found in "+path+".")
	}
	folder := filepath.Join(s.folder, path)
	s.substitutes = map[string]string{}
	for _, name := range files {
		copies := slices.DeleteFunc(numberedCopies(folder, files), func(file string) bool { return !strings.EqualFold(unnumbered(file), name) })
		switch {
		case fileutil.Exists(lua.MatchCase(folder, name)):
		case len(copies) == 1:
			s.substitutes[name] = copies[0]
			s.copies = slices.DeleteFunc(s.copies, func(file string) bool { return file == filepath.Join(path, copies[0]) })
			notes = append(notes, copies[0]+" was marked as "+name+".")
		default:
			notes = append(notes, "The folder has no "+name+".")
		}
	}
	s.note = strings.Join(notes, " ")
}

func hasAny(folder string, files []string) bool {
	return slices.ContainsFunc(files, func(name string) bool { return fileutil.Exists(lua.MatchCase(folder, name)) })
}

// copyNumber matches what a browser adds to the name of a file that it has downloaded before.
var copyNumber = lazy.Regexp(`( ?\(\d+\)|-\d+)(\.\w+)$`)

func unnumbered(name string) string { return copyNumber().ReplaceAllString(name, "$2") }

// numberedCopies lists the files in a folder that would be among the answer's files but for such a number.
func numberedCopies(folder string, files []string) (copies []string) {
	entries, _ := os.ReadDir(folder) // findAnswer reports a folder that cannot be read.
	isWanted := func(name string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return strings.EqualFold(file, name) })
	}
	for _, entry := range entries {
		if name := entry.Name(); !isWanted(name) && isWanted(unnumbered(name)) {
			copies = append(copies, name)
		}
	}
	return copies
}

// foldersWith lists the highest folders under top that hold an answer, by their paths from top. It follows no link.
func foldersWith(top string, hasAnswer func(folder string) bool) (found []string, _ error) {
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
		case hasAnswer(filepath.Join(top, path)):
			found = append(found, path)
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}
