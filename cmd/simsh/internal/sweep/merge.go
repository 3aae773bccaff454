package sweep

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/internal/english"
)

func (s *Sweep) merge(cases []Case) (*table.Table, error) {
	var failures []string
	var remarks []int
	records := make([]record, len(cases))
	finder := s.newChangeFinder()
	kept, allEnded := 0, true
	for i, c := range cases {
		result, ended := s.currentRecord(c, finder)
		records[i] = result
		allEnded = allEnded && ended
		if result.Failure != "" {
			s.reportFailure(c, result)
			failures = append(failures, describeFailure(c, result))
			if _, found := s.store.success(c); found {
				kept++
			}
		} else if result.Remark != "" {
			remarks = append(remarks, i)
		}
	}

	merged := tabulate(cases, records)
	hasResults := len(merged.Columns) > len(s.Axes)+1
	var csv strings.Builder
	err := merged.WriteCSV(&csv)
	if err == nil {
		err = s.writeReport(csv.String(), strings.Join(failures, ""), hasResults)
	}
	if err == nil && allEnded {
		err = unlessMissing(os.Remove(s.store.round()))
	}
	if err != nil {
		return nil, err
	}
	seeds := table.Column{Name: seedColumn} // As numbers they would be printed rounded.
	for _, c := range cases {
		seeds.Text = append(seeds.Text, c.name())
	}
	merged.Columns[len(s.Axes)] = seeds
	if len(remarks) > 0 {
		s.logf("%s gave warnings or logs. The first, in %s:\n  %s", english.Count(len(remarks), "case"),
			filepath.Join(s.Out, cases[remarks[0]].folder(), "stderr.txt"), records[remarks[0]].Remark)
	}
	if !hasResults && len(failures) < len(cases) {
		s.logf("warning: the table has no results; the script gives them with sim.result{ name = value }")
	}
	if kept > 0 {
		s.logf("For %s that failed, %s still has the files of an earlier run, and those of this one are under %s.",
			english.Count(kept, "case"), filepath.Join(s.Out, casesFolder, "SEED"), filepath.Join("SEED", failedFolder))
	}
	s.logf("Wrote %s.", filepath.Join(s.Out, tableFile))
	if len(failures) == 0 {
		return merged, nil
	}
	return merged, fmt.Errorf("%d of %s failed; %s lists them, and the same command tries them again",
		len(failures), english.Count(len(cases), "case"), filepath.Join(s.Out, failuresFile))
}

// currentRecord is a case's outcome in this run, or else a success that is still up to date, or else a failure that says why not.
func (s *Sweep) currentRecord(c Case, finder changeFinder) (_ record, ended bool) {
	failure := func(reason string) record { return record{Outcome: Outcome{Failure: reason}} }
	if result, found := s.store.recordOfRun(c, s.run); found {
		if change := finder.change(result); change != "" {
			return failure(change + " while the sweep ran"), true
		}
		return result, true
	}
	result, found := s.store.success(c)
	switch {
	case found && finder.change(result) == "":
		return result, true
	case s.submitted[c.Seed]:
		return failure("Slurm ended its task first; see the logs in " + filepath.Join(s.Out, slurmFolder)), false
	case found:
		return failure(finder.change(result) + " while the sweep ran"), false
	}
	return failure("its record was removed while the sweep ran"), false
}

func describeFailure(c Case, result record) string {
	return fmt.Sprintf("failed: %s\n  %s\n", c, strings.ReplaceAll(result.Failure, "\n", "\n  "))
}

// tabulate has a row for every case. Results stand in the order in which the rows first give them.
func tabulate(cases []Case, records []record) *table.Table {
	isText := map[string]bool{}
	for _, r := range records {
		for _, name := range r.Texts {
			isText[name] = true
		}
	}
	for _, c := range cases { // In a column of text, a number stays as it was written.
		for _, setting := range c.Settings {
			if _, isNumber := parseFinite(setting.Value); !isNumber {
				isText[setting.Name] = true
			}
		}
	}
	var rows table.Builder
	for i, c := range cases {
		for _, setting := range c.Settings {
			if isText[setting.Name] {
				rows.Set(setting.Name, setting.Value)
			} else {
				x, _ := parseFinite(setting.Value)
				rows.Set(setting.Name, x)
			}
		}
		rows.Set(seedColumn, float64(c.Seed))
		for _, result := range records[i].Results {
			rows.Set(result.Name, result.Value)
		}
		rows.EndRow()
	}
	return &rows.Table
}
