package sweep

import (
	"maps"
	"os"
	"regexp"
	"strings"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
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
		isTemporary := o.UsedCommand && sum != checksum{} && !fileutil.Exists(path)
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
