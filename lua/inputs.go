package lua

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// The reasons for not replacing a file.
var (
	errScript   = errors.New("it is a script that this run is using; choose another name")
	errLoaded   = errors.New("this run loaded that file, and its data would be lost; choose another name, or give { overwrite = true }")
	errReadOnly = errors.New("the file is read-only; choose another name, or make it writable")
)

// inputs are the files that a run has read and did not write itself.
type inputs struct {
	// A file is known by its real path, in case an editor or a logger has changed it since it was read, and by its identity,
	// which covers hard links and file systems that ignore case. Identities cannot be hashed, so they are grouped by version.
	byPath    map[string]error
	byVersion map[fileVersion][]input
	// written has the run's own files by real path: each with its version when saved, or the zero version if the script has opened it to write.
	written map[string]fileVersion
}

type fileVersion struct{ size, modified int64 }

type input struct {
	info   fs.FileInfo
	reason error
}

func newInputs() inputs {
	return inputs{byPath: map[string]error{}, byVersion: map[fileVersion][]input{}, written: map[string]fileVersion{}}
}

func versionOf(info fs.FileInfo) fileVersion {
	return fileVersion{info.Size(), info.ModTime().UnixNano()}
}

// add notes a file with the reason for keeping it.
func (in inputs) add(path string, reason error) {
	key := realPath(path)
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	if saved := in.written[key]; saved != (fileVersion{}) && saved != versionOf(info) {
		delete(in.written, key) // Another program has changed it, as when a person fills in a table.
	}
	if in.byPath[key] != nil {
		return
	}
	in.byPath[key] = reason
	in.byVersion[versionOf(info)] = append(in.byVersion[versionOf(info)], input{info, reason})
}

func (in inputs) noteSaved(path string) {
	if info, err := os.Stat(path); err == nil {
		in.written[realPath(path)] = versionOf(info)
	}
}

func (in inputs) noteWritten(path string) { in.written[realPath(path)] = fileVersion{} }

func (in inputs) wasWritten(path string) bool {
	_, found := in.written[realPath(path)]
	return found
}

// noteReplaced is for a file that has been renamed to path.
func (in inputs) noteReplaced(path string, written bool) {
	if written {
		in.noteWritten(path)
	} else {
		delete(in.written, realPath(path))
	}
}

// reason says why the file at path must be kept, or is nil.
func (in inputs) reason(path string, info fs.FileInfo) error {
	key := realPath(path)
	if _, found := in.written[key]; found {
		return nil
	}
	if reason := in.byPath[key]; reason != nil {
		return reason
	}
	for _, other := range in.byVersion[versionOf(info)] {
		if os.SameFile(info, other.info) {
			return other.reason
		}
	}
	return nil
}

// realPath is absolute and has no symbolic links, if the file exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if filepath.IsAbs(path) {
		return path
	}
	current, _ := os.Getwd()
	current, _ = filepath.EvalSymlinks(current)
	return filepath.Join(current, path)
}
