package labfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/lazy"
)

const (
	clockPattern = `\d\d?:\d\d:\d\d(?:[.:]\d+)?(?: ?[AaPp][Mm]\b|Z|[-+]\d\d:?\d\d)?`
	stampPattern = `((?:` + cell.DatePattern + `[ T_]+)?` + clockPattern + `)`

	// stampName is the name of a column of time stamps.
	stampName = "stamp"
)

var (
	// stampPrefix matches what a terminal program puts before each line: "10:00:00.123 -> " or "[2021-03-02 10:00:00] ".
	stampPrefix = lazy.Regexp(`^ *\[?` + stampPattern + `(?:\] *| *-?> *|:? +(?:- +)?|\t)`)
	anyStamp    = lazy.Regexp(stampPattern)
	// labelledValue matches "Temp: 20.5" and "VX=-2E-3", and the word after, which may be a unit.
	labelledValue = lazy.Regexp(`(\pL[^:=,;|\t]*?)[ \t]*[:=]\s*` +
		`([-+−]?\.?\d(?:[^\s,;|]|,\d)*|(?i:nan|-?inf|ovf)\b)( *[^\s,;|:=]+ *[:=]?)?`)
	leadingValue = lazy.Regexp(`^\s*([-+]?\d[\d.]*)\s+`)
)

// logValue is one number of a log in which each has its label beside it.
type logValue struct {
	id          string // tells apart values that share a label, by the first label of the line and the place in it
	label, text string
}

type logLine struct {
	record
	stamp    string
	values   []logValue // none unless they account for every number in the line
	isMarker bool
}

func (s *scanner) nextLogLine() (line logLine) {
	text := s.text[:lineEnd(s.text)]
	line.line = s.line
	line.raw = text
	s.skipLine(len(text))
	trimmed := strings.TrimSpace(text)
	line.isMarker = isComment(trimmed) || marker().MatchString(trimmed) && !strings.ContainsAny(trimmed, digits)
	if line.isMarker || !strings.ContainsAny(text, ":=") || strings.Contains(text, `"`) {
		return line
	}
	if at := anyStamp().FindStringIndex(text); at != nil {
		line.stamp = text[at[0]:at[1]]
		text = text[:at[0]] + "\t" + text[at[1]:]
	}
	var values []logValue
	add := func(label, number string) {
		id := label
		if len(values) > 0 {
			id = values[len(values)-1].id + "\n" + label
		}
		values = append(values, logValue{id, label, number})
	}
	if match := leadingValue().FindStringSubmatch(text); match != nil && strings.Contains(text, "=") {
		add("", match[1])
		text = text[len(match[0]):]
	}
	const maxValues = 100
	for at := labelledValue().FindStringSubmatchIndex(text); at != nil; at = labelledValue().FindStringSubmatchIndex(text) {
		if strings.ContainsAny(text[:at[0]], digits) || len(values) == maxValues {
			return line
		}
		end := at[5]
		if cell.IsUnit(strings.TrimSpace(text[end:at[1]])) {
			end = at[1]
		}
		add(text[at[2]:at[3]], strings.TrimSpace(text[at[4]:end]))
		text = text[end:]
	}
	if !strings.ContainsAny(text, digits) {
		line.values = values
	}
	return line
}

// labelledLog is a file whose values have their labels beside them, in a cycle of one line or several.
type labelledLog struct {
	start     scanner
	cycle     []logValue
	stamped   bool
	multiline bool
	digits    int   // in the values at the top of the file
	lines     []row // that hold those values
}

// findLabelledLog looks for the first full cycle of the labels that recur. It has no digits if there is none.
func findLabelledLog(s scanner) labelledLog {
	var lines []logLine
	counts, most := map[string]int{}, 0
	const maxSampleBytes = 1 << 20
	top := s
	top.text = s.text[:min(len(s.text), maxSampleBytes)]
	for top.text != "" && len(lines) < sampleRows {
		line := top.nextLogLine()
		lines = append(lines, line)
		for _, v := range line.values {
			counts[v.id]++
			most = max(most, counts[v.id])
		}
	}
	log := labelledLog{start: s}
	if most < 2 {
		return log
	}
	isRare := func(v logValue) bool { return 2*counts[v.id] <= most }
	recurring := 0
	for id := range counts {
		if !isRare(logValue{id: id}) {
			recurring++
		}
	}
	for _, line := range lines {
		values := slices.DeleteFunc(line.values, isRare)
		for _, v := range values {
			log.digits += countDigits(v.text)
		}
		if len(values) > 0 {
			log.lines = append(log.lines, row{record: line.record})
		}
		if len(log.cycle) == recurring || len(values) == 0 && !line.isMarker {
			continue
		}
		if line.isMarker || slices.ContainsFunc(log.cycle, func(v logValue) bool { return v.id == values[0].id }) {
			log.cycle = nil
		}
		log.multiline = len(log.cycle) > 0
		log.stamped = line.stamp != "" || log.stamped && log.multiline
		log.cycle = append(log.cycle, values...)
	}
	if len(log.cycle) < recurring {
		log.digits = 0
	}
	return log
}

// isBetterThan compares the log with a reading by separators whose longest run has so many digits in its numbers.
// That reading would put the lines of one cycle under each other, so it has to be strictly better then.
func (l labelledLog) isBetterThan(split scanner, runDigits int) bool {
	cells := splitWith(split, split.separator)
	if len(cells.run()) > 0 && cells.isPlainCSV() { // names over columns, of which one holds text such as "k=1"
		return false
	}
	if l.multiline {
		return l.digits >= runDigits
	}
	return l.digits > runDigits && l.digits > cells.digitsIn(l.lines)
}

// records makes a record of each cycle, with the time stamp last. Partial cycles that a marker sets apart from
// all the whole ones are preamble or footer.
func (l labelledLog) records(out *report) (records []record) {
	places := map[string]int{}
	for i, v := range l.cycle {
		places[v.id] = i
	}
	var (
		unread   []record // lines of numbers since the last value
		filled   int      // values in the last record
		next     int      // the lowest place that it can still take
		kept     int      // records up to the end of the last section that has a whole cycle
		hasWhole bool     // this section has one
	)
	for s := l.start; s.text != "" && len(records)*len(l.cycle) <= maxCells; {
		line := s.nextLogLine()
		if line.isMarker {
			hasWhole = false
			next = len(l.cycle)
			if kept == 0 {
				records, unread = nil, nil
			}
			continue
		}
		values := slices.DeleteFunc(line.values, func(v logValue) bool { _, recurs := places[v.id]; return !recurs })
		if len(values) == 0 {
			if records != nil && strings.ContainsAny(line.raw, digits) {
				unread = append(unread, line.record)
			}
			continue
		}
		for i := 0; i < len(unread) && kept > 0; i++ {
			out.leaveOut(&unread[i])
		}
		unread = nil
		for _, v := range values {
			if records == nil || places[v.id] < next {
				records = append(records, record{line: line.line, fields: make([]field, len(l.cycle)+1)})
				filled = 0
			}
			fields := records[len(records)-1].fields
			fields[places[v.id]].text = v.text
			fields[len(l.cycle)].text = cmp.Or(fields[len(l.cycle)].text, line.stamp)
			next = places[v.id] + 1
			filled++
			hasWhole = hasWhole || filled == len(l.cycle)
		}
		if hasWhole {
			kept = len(records)
		}
	}
	if kept < len(records) {
		out.warn("line %d starts readings that lack some of the labels, and they are left out", records[kept].line)
	} else if hasWhole && unread != nil {
		out.leaveOut(&unread[0])
	}
	return records[:kept]
}

func (l labelledLog) read(options Options) (*body, error) {
	b := &body{options: options}
	records := l.records(&b.report)
	for _, v := range l.cycle {
		b.names = append(b.names, v.label)
		b.numeric = append(b.numeric, true)
	}
	if l.stamped {
		b.names = append(b.names, stampName)
		b.numeric = append(b.numeric, false)
	}
	b.width = len(b.names)
	var sample []row
	for _, r := range records[:min(len(records), sampleRows)] {
		sample = append(sample, row{record: r})
		sample[len(sample)-1].classify()
	}
	b.findUnits(sample)
	b.widen(b.width)
	for _, r := range records {
		if (len(b.lines)+1)*len(r.fields) > maxCells {
			return nil, b.tooLarge(r.line)
		}
		r.fields = r.fields[:b.width]
		b.parse(&row{record: r})
		if err := b.add(&r); err != nil {
			return nil, err
		}
	}
	b.fact("names from the labels beside the values")
	if len(records) > 0 {
		b.fact("data from line %d", records[0].line)
	}
	return b, nil
}
