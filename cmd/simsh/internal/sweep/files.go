package sweep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
)

// Folders for what a sweep may not delete, and for the files of a failed rerun.
const earlierFolder, failedFolder = "earlier", "failed"

// commit stores a case's outcome, and moves its files from where it ran into its folder. A worse outcome than the
// one that is there is put beside it. The old record is removed first and the new one written last, so none ever lists another run's files.
func (s store) commit(c Case, result record) (err error) {
	result.Files, err = listFiles(s.running(c))
	if err != nil {
		return err
	}
	if err := s.discardRetry(c); err != nil {
		return err
	}
	var old record
	_ = load(s.record(c), &old) // With no record, no file is known to be the case's.
	path, folder := s.record(c), s.output(c)
	if result.rank() < old.rank() {
		path, folder = s.retry(c), filepath.Join(folder, failedFolder)
	} else {
		err = unlessMissing(os.Remove(path))
		if err == nil {
			err = clearFolder(folder, old, result.Files)
		}
	}
	if err == nil {
		err = moveFiles(s.running(c), folder, result.Files)
	}
	if err != nil {
		return fmt.Errorf("cannot store the files of a case in %s: %w", folder, err)
	}
	return errors.Join(save(path, result), os.RemoveAll(s.running(c)))
}

func (s store) discardRetry(c Case) error {
	var retry record
	if load(s.retry(c), &retry) != nil {
		return nil
	}
	err := clearFolder(filepath.Join(s.output(c), failedFolder), retry, nil)
	return errors.Join(err, os.Remove(s.retry(c)))
}

// clearFolder deletes the files that a record lists, but archives any that were edited, and leaves those that were added.
// If the record has no list, all are archived, so that none passes for new, apart from copies of the new ones.
func clearFolder(folder string, old record, fresh map[string]checksum) (err error) {
	names, disposable := old.Files, old.Files
	isListed := old.Run != ""
	if !isListed {
		disposable = fresh
		names, err = listFiles(folder)
	}
	for name := range names {
		path := filepath.Join(folder, name)
		top, _, _ := strings.Cut(name, "/")
		switch {
		case !fileutil.Exists(path), !isListed && (top == earlierFolder || top == failedFolder):
			continue
		case hasContent(path, disposable[name]):
			err = errors.Join(err, os.Remove(path))
		default:
			_, problem := archive(folder, name, name)
			err = errors.Join(err, problem)
		}
		for parent := name; parent != "."; {
			parent = filepath.Dir(parent)
			removeIfEmpty(filepath.Join(folder, parent))
		}
	}
	return err
}

// moveFiles archives whatever is in the way.
func moveFiles(from, to string, files map[string]checksum) error {
	for name := range files {
		for part := name; part != "."; part = filepath.Dir(part) {
			info, err := os.Lstat(filepath.Join(to, part))
			if err != nil || info.IsDir() && part != name {
				continue
			}
			if _, err := archive(to, part, part); err != nil {
				return err
			}
		}
		if err := move(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// archive moves a file to folder/earlier/name, numbered if need be, unless a copy is there already. It returns where it is.
func archive(folder, file, name string) (string, error) {
	source := filepath.Join(folder, file)
	sum := fileChecksum(source)
	extension := filepath.Ext(name)
	kept := filepath.Join(earlierFolder, name)
	for n := 2; fileutil.Exists(filepath.Join(folder, kept)); n++ {
		if hasContent(filepath.Join(folder, kept), sum) {
			return kept, os.Remove(source)
		}
		kept = filepath.Join(earlierFolder, fmt.Sprint(strings.TrimSuffix(name, extension), ".", n, extension))
	}
	return kept, move(source, filepath.Join(folder, kept))
}

// listFiles gives the checksums of all that is under a folder, by names with forward slashes.
func listFiles(folder string) (map[string]checksum, error) {
	files := map[string]checksum{}
	if !fileutil.Exists(folder) {
		return files, nil
	}
	// The separator makes the walk follow a folder that is a link.
	err := filepath.WalkDir(folder+string(os.PathSeparator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, err := filepath.Rel(folder, path)
		files[filepath.ToSlash(name)] = fileChecksum(path)
		return err
	})
	return files, err
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func removeIfEmpty(folder string) {
	if info, err := os.Lstat(folder); err == nil && info.IsDir() {
		_ = os.Remove(folder)
	}
}

func hasContent(path string, sum checksum) bool {
	return sum != checksum{} && fileChecksum(path) == sum
}
