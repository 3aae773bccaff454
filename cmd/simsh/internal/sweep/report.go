package sweep

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
)

// The files in which a sweep reports.
const tableFile, previousFile, failuresFile = "results.csv", "results.previous.csv", "failures.txt"

// A report describes the table and the list of failures as the last sweep wrote them.
type report struct {
	Table, Failures checksum
	HasFailures     bool
	HasResults      bool
}

// How those files begin. The look of a file decides only whether it may be moved; deleting one takes its checksum.
var (
	tableStart    = regexp.MustCompile(`(?m)\A\x{FEFF}?(.*,)?seed(,.*)?\r?\n(?s:.*)(^|,)\d{8,14}(,|\r?$)`)
	failuresStart = regexp.MustCompile(`(?m)\Afailed: (?s:.*)--seed \d+\r?$`)
)

// checkFolder refuses a folder in which something that no sweep made has a name that the sweep needs.
func (s *Sweep) checkFolder() error {
	refuse := func(name string) error {
		return fmt.Errorf("%s was not made by a sweep, and is in the way; move it, or give the sweep another --out", filepath.Join(s.Out, name))
	}
	last := s.store.lastReport()
	for _, file := range []struct {
		name  string
		start *regexp.Regexp
	}{{tableFile, tableStart}, {previousFile, tableStart}, {failuresFile, failuresStart}} {
		path := s.store.path(file.name)
		if fileutil.Exists(path) && !file.start.Match(readStart(path)) && !hasContent(path, last.Table) {
			return refuse(file.name)
		}
	}
	for _, name := range []string{casesFolder, earlierFolder} {
		if info, err := os.Stat(s.store.path(name)); err == nil && !info.IsDir() {
			return refuse(name)
		}
	}
	return nil
}

func readStart(path string) []byte {
	file, err := openRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64<<10))
	return start
}

func (s store) lastReport() (last report) {
	_ = load(s.report(), &last) // Without it, nothing is deleted.
	return last
}

// writeReport writes the table and, unless it is empty, the list of failures.
func (s *Sweep) writeReport(table, failures string, hasResults bool) error {
	written := report{
		Table: sha256.Sum256([]byte(table)), Failures: sha256.Sum256([]byte(failures)),
		HasFailures: failures != "", HasResults: hasResults,
	}
	var err error
	isNew := !hasContent(s.store.path(tableFile), written.Table)
	if isNew {
		err = s.rotateTable()
	}
	if err := errors.Join(err, s.rotateFailures()); err != nil {
		return err
	}
	err = save(s.store.report(), written)
	if err == nil && isNew {
		err = fileutil.WriteText(s.store.path(tableFile), table)
	}
	if err == nil && failures != "" {
		err = fileutil.WriteText(s.store.path(failuresFile), failures)
	}
	return err
}

// rotateTable moves results.csv out of the way. A table is deleted only if it is a copy, or if every case in it failed with no result.
func (s *Sweep) rotateTable() error {
	table, previous := s.store.path(tableFile), s.store.path(previousFile)
	if !fileutil.Exists(table) {
		return nil
	}
	sum := fileChecksum(table)
	last := s.store.lastReport()
	hasFailures := sum == last.Table && last.HasFailures
	switch {
	case hasFailures && !last.HasResults, hasContent(previous, sum):
		return os.Remove(table)
	case hasFailures && fileutil.Exists(previous): // It must not push out a whole table.
		return s.archive(tableFile, tableFile)
	case fileutil.Exists(previous):
		if err := s.archive(previousFile, tableFile); err != nil {
			return err
		}
	}
	s.logf("Moved %s to %s.", filepath.Join(s.Out, tableFile), filepath.Join(s.Out, previousFile))
	return os.Rename(table, previous)
}

func (s *Sweep) rotateFailures() error {
	path := s.store.path(failuresFile)
	switch {
	case !fileutil.Exists(path):
		return nil
	case hasContent(path, s.store.lastReport().Failures):
		return os.Remove(path)
	}
	return s.archive(failuresFile, failuresFile)
}

func (s *Sweep) archive(file, name string) error {
	kept, err := archive(string(s.store), file, name)
	if err == nil {
		s.logf("Moved %s to %s.", filepath.Join(s.Out, file), filepath.Join(s.Out, kept))
	}
	return err
}
