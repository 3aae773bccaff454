package sweep

import (
	"crypto/sha256"
	"encoding/gob"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
	"github.com/simsh/simsh/lua"
)

// A store is a sweep's folder, by its absolute path.
type store string

const casesFolder, slurmFolder = "cases", "slurm"

func (s store) path(names ...string) string  { return filepath.Join(string(s), filepath.Join(names...)) }
func (s store) state(names ...string) string { return s.path(".sweep", filepath.Join(names...)) }
func (s store) job() string                  { return s.state("job") }
func (s store) report() string               { return s.state("report") }
func (s store) round() string                { return s.state("round") }
func (s store) records() string              { return s.state("records") }
func (s store) retries() string              { return s.state("retries") }
func (s store) output(c Case) string         { return s.path(c.folder()) }

// record holds a case's best outcome, and retry a later one that was worse.
func (s store) record(c Case) string { return filepath.Join(s.records(), c.name()) }
func (s store) retry(c Case) string  { return filepath.Join(s.retries(), c.name()) }

// running is where a case writes until it ends. It is beside the cases' folders, which may be on a disk of their own.
func (s store) running(c Case) string { return s.path(casesFolder, ".running", c.name()) }

func (c Case) name() string   { return strconv.FormatUint(c.Seed, 10) }
func (c Case) folder() string { return filepath.Join(casesFolder, c.name()) }

// An Outcome is what a case's process reports.
type Outcome struct {
	Results     []bindings.Result
	Texts       []string            // the parameters that are strings, whatever they look like
	Inputs      map[string]checksum // by path
	Variables   map[string]checksum // of the environment, with their fingerprints
	UsedCommand bool                // it learnt something from a shell command, which cannot be checked later
	Failure     string
	Findings    lua.Findings // of a solution that is marked
	SkippedNaN  string       // in marking, the check's first warning that it left out a NaN

	ranCommand bool
}

// A record is a case that has ended.
type record struct {
	Outcome
	Setup, Case checksum
	Remark      string // the first line on standard error

	// The first release did not write these.
	Version    string
	Run, Round string              // those of the Sweep
	Files      map[string]checksum // in the case's folder
}

// rank puts a success above a failed check, which has results, and that above an error or no record at all.
func (r record) rank() int {
	switch {
	case r.Case != checksum{} && r.Failure == "":
		return 2
	case len(r.Results) > 0:
		return 1
	}
	return 0
}

func (c Case) checksum() checksum { return digest(canonical(c.Settings), c.Seed) }

// success finds a case's last success, which may be out of date.
func (s store) success(c Case) (result record, found bool) {
	err := load(s.record(c), &result)
	return result, err == nil && result.Case == c.checksum() && result.Failure == ""
}

// recordOfRun finds what became of a case in one run of the sweep.
func (s store) recordOfRun(c Case, run string) (record, bool) {
	for _, path := range []string{s.retry(c), s.record(c)} {
		var result record
		if load(path, &result) == nil && result.Run == run {
			return result, true
		}
	}
	return record{}, false
}

// openRegular does not open a pipe or a device, which could block for ever.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrInvalid
	}
	return os.Open(path)
}

// fileChecksum is zero for anything but a regular file that can be read.
func fileChecksum(path string) (sum checksum) {
	file, err := openRegular(path)
	if err != nil {
		return sum
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return sum
	}
	return checksum(hash.Sum(nil))
}

func (s Setup) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.WorkDir, path)
}

// save uses gob, which keeps NaN and every byte of a string, and notices a file that was cut short.
func save(path string, value any) error {
	return fileutil.Write(path, func(file io.Writer) error { return gob.NewEncoder(file).Encode(value) })
}

func load(path string, value any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(value)
}
