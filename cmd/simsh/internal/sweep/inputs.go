package sweep

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// NoteInput remembers a file that the case reads, or that it found missing, as it is now.
func (o *Outcome) NoteInput(path string) {
	if o.Inputs == nil {
		o.Inputs = map[string]checksum{}
	}
	if _, seen := o.Inputs[path]; !seen {
		o.Inputs[path] = fileChecksum(path)
	}
	o.UsedCommand = o.UsedCommand || o.ranCommand // The command may have written the file.
}

// NoteVariable remembers that the case reads a variable of the environment.
func (o *Outcome) NoteVariable(name string) {
	if o.Variables == nil {
		o.Variables = map[string]checksum{}
	}
	o.Variables[name] = checksum{}
}

// shellVariable matches $NAME, ${NAME} and %NAME%.
var shellVariable = regexp.MustCompile(`\$\{?(\w+)|%(\w+)%`)

// NoteCommand remembers a shell command that the case starts.
func (o *Outcome) NoteCommand(text string, answerUsed bool) {
	o.ranCommand = true
	o.UsedCommand = o.UsedCommand || answerUsed
	for _, match := range shellVariable.FindAllStringSubmatch(text, -1) {
		o.NoteVariable(match[1] + match[2])
	}
}

// dropOwnFiles forgets the inputs that the case itself made.
func (o *Outcome) dropOwnFiles(out string) {
	maps.DeleteFunc(o.Inputs, func(path string, sum checksum) bool {
		isTemporary := o.UsedCommand && sum != checksum{} && !exists(path)
		return isTemporary || strings.HasPrefix(path, out+string(os.PathSeparator))
	})
}

// fingerprint stands for a variable's value in the sweep's own environment, and is salted because the value may be a secret.
// A node's environment would not do: Slurm's variables, HOSTNAME and TMPDIR differ in every task.
func (s *Sweep) fingerprint(salt, name string) checksum {
	return digest(salt, digest(s.exportOptions()), os.Getenv(name))
}

// exportOptions are what makes a task's environment differ from the sweep's, at the user's wish.
func (s *Sweep) exportOptions() []string {
	if !s.Slurm {
		return nil
	}
	return sbatchValues(s.Sbatch, "SBATCH_EXPORT", "--export", "--export-file")
}

// fingerprints are those of a whole environment, for another machine. That of any unset variable is under "".
type fingerprints map[string]checksum

func (s *Sweep) fingerprints() fingerprints {
	all := fingerprints{"": s.fingerprint(s.run, "")}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		all[name] = s.fingerprint(s.run, name)
	}
	return all
}

func (f fingerprints) of(name string) checksum {
	if sum, isSet := f[name]; isSet {
		return sum
	}
	return f[""]
}

// A changeFinder compares records with the present, and reads each file once.
type changeFinder struct {
	*Sweep
	setups []checksum
	files  map[string]checksum
}

func (s *Sweep) newChangeFinder() changeFinder {
	return changeFinder{Sweep: s, setups: s.checksums(), files: map[string]checksum{}}
}

// change says why a record is out of date, or is empty.
func (f changeFinder) change(r record) string {
	switch {
	case !slices.Contains(f.setups, r.Setup) && r.Version != f.Version:
		return "The version of simsh has changed"
	case !slices.Contains(f.setups, r.Setup):
		return f.Script + ", or how it is run, has changed"
	case r.UsedCommand && r.Round != f.round:
		return "What a shell command gave " + f.Script + " may have changed"
	case r.Run == "" && f.mayReadOutside(r):
		return "An earlier simsh did not record what " + f.Script + " took from the environment"
	}
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		if r.Variables[name] != f.fingerprint(r.Run, name) {
			return "The environment variable " + name + " has changed"
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.Inputs)) {
		if _, known := f.files[path]; !known {
			f.files[path] = fileChecksum(f.resolve(path))
		}
		if f.files[path] != r.Inputs[path] {
			return path + " has changed"
		}
	}
	return ""
}

var outsideCall = regexp.MustCompile(`\b(getenv|popen)\b`)

// mayReadOutside judges a record of the first release, which lists only files, by the text of the script and its modules.
func (f changeFinder) mayReadOutside(r record) bool {
	for path := range r.Inputs {
		if strings.HasSuffix(path, ".lua") {
			if source, _ := os.ReadFile(f.resolve(path)); outsideCall.Match(source) {
				return true
			}
		}
	}
	return outsideCall.Match(f.Source)
}
