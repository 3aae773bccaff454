// Package sweep runs a script once for each combination of its parameters.
//
// A sweep keeps its state on disk: a record for each finished case, written whole
// or not at all, and the table that merges them. Each case runs in a process of its
// own, so that none can harm another. Local workers and Slurm's array tasks run
// cases in the same way, and differ only in which they take.
package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/limit"
)

// MaxCases is about as many files as a folder can usefully hold.
const MaxCases = 1_000_000

const seedColumn = "seed"

// Setup is what all the cases of a sweep share.
type Setup struct {
	Version   string // simsh's
	Script    string // its name in errors
	Source    []byte
	Folder    string // the script's; "" for an example
	Args      []string
	WorkDir   string // absolute; relative paths start here
	Limits    limit.Limits
	Sandbox   bool
	LogLevel  slog.Level
	Threads   int // for each case
	NoCompile bool
}

// A Plan says which cases there are.
type Plan struct {
	Setup
	Axes    []Axis
	Repeats int
	Seed    uint64
}

// A Case is one run of the script.
type Case struct {
	Settings []bindings.Setting
	Seed     uint64 // also the name of its files
}

// Check refuses a plan that cannot be meant.
func (p Plan) Check() error {
	if p.Repeats < 1 {
		return fmt.Errorf("--repeats must be 1 or more, not %d", p.Repeats)
	}
	count := float64(p.Repeats)
	for i, axis := range p.Axes {
		if axis.Name == seedColumn {
			return errors.New("a sweep gives each case its own seed, so it cannot --set seed; " +
				"use --repeats N for more seeds, and --seed N for others")
		}
		if slices.ContainsFunc(p.Axes[:i], func(earlier Axis) bool { return earlier.Name == axis.Name }) {
			return fmt.Errorf("--set %s is given twice; put its values in one list, as in --set %[1]s=1,2,3", axis.Name)
		}
		count *= float64(len(axis.Values))
	}
	if count > MaxCases {
		return fmt.Errorf("that is %.3g cases, and the most is %d; use fewer values", count, MaxCases)
	}
	return nil
}

// cases are in the table's order: repeats change fastest, and then the last axis.
func (p Plan) cases() (cases []Case) {
	combinations := [][]bindings.Setting{nil}
	for _, axis := range p.Axes {
		var longer [][]bindings.Setting
		for _, settings := range combinations {
			for _, value := range axis.Values {
				longer = append(longer, append(slices.Clip(settings), bindings.Setting{Name: axis.Name, Value: value}))
			}
		}
		combinations = longer
	}
	taken := map[uint64]bool{}
	for _, settings := range combinations {
		for repeat := range p.Repeats {
			// A seed depends on what the case is, not where it stands, so a sweep can grow and keep what it has.
			const bits = 46 // Such a seed survives being printed with 14 digits.
			sum := digest(p.Seed, canonical(settings), repeat)
			seed := binary.BigEndian.Uint64(sum[:]) >> (64 - bits)
			for taken[seed] {
				seed++
			}
			taken[seed] = true
			cases = append(cases, Case{Settings: settings, Seed: seed})
		}
	}
	return cases
}

// canonical is the same for any order of the settings.
func canonical(settings []bindings.Setting) (pairs []string) {
	for _, setting := range settings {
		pairs = append(pairs, fmt.Sprintf("%q=%q", setting.Name, setting.Value))
	}
	slices.Sort(pairs)
	return pairs
}

type checksum = [sha256.Size]byte

func digest(parts ...any) checksum { return sha256.Sum256(fmt.Appendln(nil, parts...)) }

// checksum covers all in the setup that can change a result.
func (s Setup) checksum() checksum { return s.checksums()[0] }

// checksums are those that mean this setup: with the script's folder as it really is, and as links name it.
func (s Setup) checksums() (sums []checksum) {
	named := s.resolve(s.Folder)
	resolved, _ := filepath.EvalSymlinks(named)
	for _, folder := range []string{cmp.Or(resolved, named), named} {
		sums = append(sums, digest(s.Version, sha256.Sum256(s.Source), fmt.Sprintf("%q %q", folder, s.Args), s.Sandbox))
	}
	return sums
}

// String gives the flags with which "simsh run" repeats the case.
func (c Case) String() string {
	var flags []string
	for _, setting := range c.Settings {
		flags = append(flags, "--set "+shellWord(setting.Name+"="+setting.Value))
	}
	return strings.Join(append(flags, fmt.Sprint("--seed ", c.Seed)), " ")
}

// shellWord quotes text for a POSIX shell, if it needs that.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_=+-./"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
