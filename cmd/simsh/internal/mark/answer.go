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
			if !fileutil.Exists(lua.MatchCase(folder, name)) {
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
		case slices.ContainsFunc(files, func(name string) bool { return fileutil.Exists(lua.MatchCase(filepath.Join(top, path), name)) }):
			found = append(found, path)
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}
