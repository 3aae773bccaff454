package sweep

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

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
