package labfile

import (
	"fmt"
	"strings"
)

// report collects the summary and the warnings for a file.
type report struct {
	facts      []string
	topics     []string
	shown      map[string][]string // by topic
	suppressed map[string]int
}

func (r *report) fact(format string, arguments ...any) {
	r.facts = append(r.facts, fmt.Sprintf(format, arguments...))
}

// warn keeps the first few warnings that share a format, and counts the rest.
func (r *report) warn(format string, arguments ...any) {
	r.add(format, fmt.Sprintf(format, arguments...))
}

func (r *report) add(topic, text string) {
	if r.shown == nil {
		r.shown = map[string][]string{}
		r.suppressed = map[string]int{}
	}
	if r.shown[topic] == nil {
		r.topics = append(r.topics, topic)
	}
	if len(r.shown[topic]) == maxExamples {
		r.suppressed[topic]++
		return
	}
	r.shown[topic] = append(r.shown[topic], text)
}

func (r *report) leaveOut(line *record) {
	r.warn("line %d: %v is not a row of data, and is left out", line.line, excerpt(line.raw))
}

const maxExamples = 5

func (r *report) warnings() (all []string) {
	for _, topic := range r.topics {
		all = append(all, r.shown[topic]...)
		if more := r.suppressed[topic]; more > 0 {
			all[len(all)-1] += fmt.Sprintf(" (and %d more like it)", more)
		}
	}
	return all
}

// listed quotes the first few names.
func listed(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, excerpt(name).String())
	}
	return strings.Join(quoted, ", ")
}

// excerpt is a file's text made fit for a message.
type excerpt string

func (e excerpt) String() string {
	const longest = 60
	text := strings.TrimSpace(string(e))
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}
