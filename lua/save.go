package lua

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// A Draft is an output that has been written beside its file, which it replaces on Commit.
type Draft struct {
	// Path is the output's path.
	Path string

	files     *Files
	target    string // Path, with links followed
	temporary string // empty if there is nothing left to commit or discard
}

// Write writes an output file whole or not at all, and returns its path. It is Draft and then Commit.
func (f *Files) Write(name string, write func(io.Writer) error) (path string, err error) {
	draft, err := f.Draft(name, false, write)
	if err != nil {
		return "", err
	}
	return draft.Path, draft.Commit()
}

// Draft writes an output, and makes the folders of a relative name. It refuses to replace a script, a read-only file or, without
// overwrite, a file that this run loaded and did not write. A stream, a device or a pipe is written at once, and Commit does nothing.
func (f *Files) Draft(name string, overwrite bool, write func(io.Writer) error) (*Draft, error) {
	if name == "" || os.IsPathSeparator(name[len(name)-1]) {
		return nil, fmt.Errorf("cannot write '%s': it needs a file name", name)
	}
	d := &Draft{Path: f.Output(name), files: f}
	if !filepath.IsAbs(name) {
		if err := f.disk.MkdirAll(filepath.Dir(d.Path)); err != nil {
			return nil, d.explain(err)
		}
	}
	d.target = followLinks(d.Path)
	old, err := f.disk.Stat(d.target)
	descriptor, isDescriptor := descriptorAt(d.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = d.write(nil, write)
	case err != nil:
	case isDescriptor:
		err = f.writeDescriptor(descriptor, d.Path, write)
	case !old.Mode().IsRegular():
		err = f.writeDevice(d.target, write)
	default:
		err = f.checkReplaceable(d.target, old, overwrite)
		if err == nil {
			err = d.write(old, write)
		}
	}
	if err != nil {
		return nil, d.explain(err)
	}
	return d, nil
}

// Commit puts the draft in the file's place.
func (d *Draft) Commit() error {
	if d.temporary == "" {
		return nil
	}
	if err := d.files.disk.Rename(d.temporary, d.target); err != nil {
		d.Discard()
		return d.explain(err)
	}
	d.temporary = ""
	d.files.written[d.Path] = true
	d.files.inputs.noteSaved(d.target)
	return nil
}

// Discard removes a draft that has not been committed.
func (d *Draft) Discard() {
	if d.temporary != "" {
		_ = d.files.disk.Remove(d.temporary) // At worst a hidden file is left.
		d.temporary = ""
	}
}

// RemoveOutput removes an output file, unless Write would refuse to replace it.
func (f *Files) RemoveOutput(name string) error {
	path := f.Output(name)
	info, err := f.disk.Stat(path)
	if err == nil {
		err = f.checkReplaceable(path, info, false)
	}
	if err == nil {
		err = f.remove(name)
	}
	return err
}

func (f *Files) checkReplaceable(path string, info fs.FileInfo, overwrite bool) error {
	reason := f.inputs.reason(path, info)
	if overwrite && errors.Is(reason, errLoaded) {
		reason = nil
	}
	if info.Mode().Perm()&0o222 == 0 {
		reason = errReadOnly
	}
	if reason != nil {
		return &fs.PathError{Op: "replace", Path: path, Err: reason}
	}
	// A rename asks only for the folder's permission, so try the file's own.
	file, err := f.disk.OpenFile(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	return file.Close()
}

// write fills the temporary file. old is the file to be replaced, or nil.
func (d *Draft) write(old fs.FileInfo, write func(io.Writer) error) error {
	folder, _ := filepath.Split(d.target)
	path := temporaryPathIn(folder)
	file, err := d.files.disk.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	d.temporary = path
	complete := false
	defer func() { // Also if write panics, as a Lua error does.
		if !complete {
			_ = file.Close()
			d.Discard()
		}
	}()
	if old != nil {
		_ = file.Chmod(old.Mode()) // Some file systems have no modes.
	}
	err = writeBuffered(file, write)
	if err == nil && old != nil {
		err = syncFile(file) // Else a power cut could leave neither the old file nor the new.
	}
	if err == nil {
		err = file.Close()
	}
	complete = err == nil
	return err
}

// syncFile does not fail on a file system that cannot sync at all.
func syncFile(file interface{ Sync() error }) error {
	err := file.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

func (d *Draft) explain(err error) error {
	if cause := systemCause(err); cause != nil {
		return fmt.Errorf("cannot write '%s': %w", d.Path, cause)
	}
	return err
}

func writeBuffered(out io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(out)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func (f *Files) writeDevice(path string, write func(io.Writer) error) error {
	file, err := f.disk.OpenFile(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	return writeBuffered(file, write)
}

// writeDescriptor does not open the path again: where that leads to a file, it would write from the start, over what is there.
func (f *Files) writeDescriptor(descriptor int, path string, write func(io.Writer) error) error {
	if stream := f.streams[descriptor]; stream != nil {
		return writeBuffered(stream, write)
	}
	file, err := duplicate(descriptor, path)
	if err != nil {
		return err
	}
	defer file.Close()
	return writeBuffered(file, write)
}

// IsStream reports whether a path names one of the process's open files, as /dev/stdout and /dev/fd/3 do.
func IsStream(path string) bool {
	_, found := descriptorAt(followLinks(path))
	return found
}

func descriptorAt(path string) (descriptor int, found bool) {
	descriptor, err := strconv.Atoi(filepath.Base(path))
	return descriptor, err == nil && realPath(filepath.Dir(path)) == realPath("/dev/fd")
}

// followLinks gives the path that a link leads to, though nothing may be there yet. It stops at a file descriptor.
func followLinks(path string) string {
	const maxLinks = 40 // as in Linux, which then reports the loop
	for range maxLinks {
		target, err := os.Readlink(path)
		if _, isDescriptor := descriptorAt(path); err != nil || isDescriptor {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target // Join would cancel a ".." against a folder that is itself a link.
		}
		folder, name := filepath.Split(target)
		path = filepath.Join(realPath(folder), name)
	}
	return path
}
