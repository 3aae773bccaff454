package lua

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files is the one place where a script's file names become paths. A relative
// output goes under Options.OutDir. A relative input is the file that this run
// wrote under that name, or else one in Options.ScriptDir, in the current
// folder, or under OutDir, in that order.
type Files struct {
	scriptDir, outDir string
	written           map[string]bool // by output path
	inputs            inputs
	streams           map[int]io.Writer // by file descriptor
	disk              disk
	checker           *Checker // nil unless an answer is being marked
	// These are as in Options, but never nil.
	onInput, onScript, onOutput func(path string)
}

// NewFiles is for writing or finding files without a Host.
func NewFiles(options Options) *Files {
	f := &Files{scriptDir: options.ScriptDir, outDir: options.OutDir, written: map[string]bool{}, disk: wholeDisk{}}
	f.onInput, f.onScript, f.onOutput = orIgnore(options.OnInput), orIgnore(options.OnScript), orIgnore(options.OnOutput)
	f.inputs = newInputs()
	f.streams = map[int]io.Writer{1: options.Stdout, 2: options.Stderr}
	if options.Sandbox {
		f.disk = sandbox{script: newFolder(options.ScriptDir), out: newFolder(options.OutDir)}
	}
	return f
}

func orIgnore(tell func(path string)) func(path string) {
	if tell == nil {
		return func(string) {}
	}
	return tell
}

// Temporary makes a file to write and read back, which release closes and removes.
func (f *Files) Temporary() (file *os.File, release func() error, err error) {
	path := temporaryPathIn(f.disk.TempDir())
	file, err = f.disk.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, nil, err
	}
	_ = file.Chmod(0o600) // Some file systems have no modes.
	// Where an open file can be removed, not even a killed program leaves it behind.
	if f.disk.Remove(path) == nil {
		return file, file.Close, nil
	}
	return file, func() error { return errors.Join(file.Close(), f.disk.Remove(path)) }, nil
}

func temporaryPathIn(folder string) string { return filepath.Join(folder, ".simsh-"+rand.Text()) }

// Open opens a file of data, which Write will then not replace.
func (f *Files) Open(name string) (io.ReadCloser, error) {
	file, path, err := f.openFirst(f.candidates(name), os.O_RDONLY)
	if err != nil {
		return nil, cannotOpen(name, f.candidates(name), err)
	}
	f.protectData(path)
	return file, nil
}

// OpenSaved opens a file that a run is expected to replace, such as a checkpoint. It looks first where Write puts that name.
func (f *Files) OpenSaved(name string) (_ io.ReadCloser, path string, _ error) {
	paths := f.candidates(name)
	if i := slices.Index(paths, f.Output(name)); i > 0 {
		paths = slices.Concat(paths[i:i+1], paths[:i], paths[i+1:])
	}
	file, path, err := f.openFirst(paths, os.O_RDONLY)
	if err != nil {
		return nil, "", cannotOpen(name, paths, err)
	}
	return file, path, nil
}

// OpenOutput opens a file or a folder where Write puts that name, and nowhere else. It does not count as an input.
func (f *Files) OpenOutput(name string) (*os.File, error) {
	return f.disk.OpenFile(f.Output(name), os.O_RDONLY)
}

// ProtectScript keeps Write from replacing the script at path.
func (f *Files) ProtectScript(path string) { f.inputs.add(path, errScript) }

func (f *Files) protectData(path string) { f.inputs.add(path, errLoaded) }

// Output is the path of the output with this name.
func (f *Files) Output(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.outDir, name)
}

// candidates lists the paths that an input name could mean, in order.
func (f *Files) candidates(name string) (paths []string) {
	if f.checker != nil {
		return f.checker.candidates(name)
	}
	if filepath.IsAbs(name) || name == "" {
		return []string{name}
	}
	folders := []string{f.scriptDir, "", f.outDir}
	if f.written[f.Output(name)] {
		folders = []string{f.outDir}
	}
	for _, folder := range folders {
		if path := filepath.Join(folder, name); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	// If none can be read, trying one gives the reason.
	if !slices.ContainsFunc(paths, f.disk.Readable) {
		return paths[:1]
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !f.disk.Readable(path) })
}

// open treats a name as an output if the flag may create it.
func (f *Files) open(name string, flag int) (*os.File, error) {
	if flag&os.O_CREATE != 0 {
		return f.create(name, flag)
	}
	file, _, err := f.openFirst(f.candidates(name), flag)
	return file, err
}

// openFirst opens the first of the paths that exists.
func (f *Files) openFirst(paths []string, flag int) (file *os.File, path string, err error) {
	for _, path = range paths {
		file, err = f.disk.OpenFile(path, flag)
		if !f.written[path] && !errors.Is(err, fs.ErrPermission) {
			f.onInput(path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return file, path, err
}

func (f *Files) create(name string, flag int) (*os.File, error) {
	if f.outDir != "" && !filepath.IsAbs(name) {
		if err := f.disk.MkdirAll(f.outDir); err != nil {
			return nil, err
		}
	}
	path := f.Output(name)
	f.onOutput(path)
	target := followLinks(path)
	_, statErr := f.disk.Stat(target)
	if descriptor, found := descriptorAt(target); found && statErr == nil {
		return duplicate(descriptor, path)
	}
	file, err := f.disk.OpenFile(path, flag)
	if err != nil {
		return nil, err
	}
	f.written[path] = true
	// A file of the user's that is only appended to still holds their data.
	if flag&os.O_TRUNC != 0 || statErr != nil || f.inputs.wasWritten(path) {
		f.inputs.noteWritten(path)
	}
	return file, nil
}

func (f *Files) remove(name string) error {
	if name == "" { // It would mean the output folder itself.
		return fs.ErrNotExist
	}
	f.onOutput(f.Output(name))
	delete(f.written, f.Output(name))
	return f.disk.Remove(f.Output(name))
}

func (f *Files) rename(from, to string) error {
	if from == "" {
		return fs.ErrNotExist
	}
	f.onOutput(f.Output(from))
	f.onOutput(f.Output(to))
	wasWritten := f.inputs.wasWritten(f.Output(from))
	err := f.disk.Rename(f.Output(from), f.Output(to))
	if err == nil {
		f.inputs.noteReplaced(f.Output(to), wasWritten)
		delete(f.written, f.Output(from))
		f.written[f.Output(to)] = true
	}
	return err
}

// cannotOpen rewords an error of the file system, and passes any other error on.
func cannotOpen(name string, tried []string, err error) error {
	cause := systemCause(err)
	if cause == nil {
		return err
	}
	if len(tried) > 1 && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot open '%s': %w (tried %s)", name, cause, strings.Join(tried, ", "))
	}
	return fmt.Errorf("cannot open '%s': %w", name, cause)
}

// systemCause is the reason for a failure of the file system, without the operation and the path.
func systemCause(err error) error {
	if script := (*Error)(nil); errors.As(err, &script) {
		return nil
	}
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
		return failure.Err
	}
	if failure := (*os.LinkError)(nil); errors.As(err, &failure) {
		return failure.Err
	}
	return nil
}
