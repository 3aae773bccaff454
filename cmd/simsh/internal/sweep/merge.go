package sweep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/engine/table"
)

func (s *Sweep) merge(cases []Case) (*table.Table, error) {
	var failures []string
	var remarks []int
	records, read := make([]record, len(cases)), s.reader()
	for i, c := range cases {
		result, changed, found := read(c)
		switch {
		case changed != "":
			result.Failure = changed + " changed while the sweep ran"
		case !found && s.Slurm:
			result.Failure = "Slurm ended its task first; see the logs in " + filepath.Join(s.Out, "slurm")
		case !found:
			result.Failure = "its record was removed while the sweep ran"
		}
		if records[i] = result; result.Failure != "" {
			s.reportFailure(c, result)
			failures = append(failures, describeFailure(c, result))
		} else if result.Remark != "" {
			remarks = append(remarks, i)
		}
	}

	merged := tabulate(cases, records)
	if err := writeWhole(s.store.table(), merged.WriteCSV); err != nil {
		return nil, err
	}
	seeds := table.Column{Name: seedColumn} // As numbers they would be printed rounded.
	for _, c := range cases {
		seeds.Text = append(seeds.Text, c.name())
	}
	merged.Columns[len(s.Axes)] = seeds
	if len(remarks) > 0 {
		s.say("%s gave warnings or logs. The first, in %s:\n  %s", count(len(remarks), "case"),
			filepath.Join(s.Out, cases[remarks[0]].folder(), "stderr.txt"), records[remarks[0]].Remark)
	}
	if len(merged.Columns) == len(s.Axes)+1 && len(failures) < len(cases) {
		s.say("warning: the table has no results; the script gives them with sim.result{ name = value }")
	}
	s.say("Wrote %s.", filepath.Join(s.Out, filepath.Base(s.store.table())))
	if len(failures) == 0 {
		return merged, unlessMissing(os.Remove(s.store.failures()))
	}
	return merged, errors.Join(writeText(s.store.failures(), strings.Join(failures, "")),
		fmt.Errorf("%d of %s failed; %s lists them, and the same command tries them again",
			len(failures), count(len(cases), "case"), filepath.Join(s.Out, filepath.Base(s.store.failures()))))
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
