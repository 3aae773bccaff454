package kernel

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings"
)

// cellOutput gives what is published for a cell that does some writing.
func cellOutput(write func(*output)) (r result) {
	o := newOutput()
	o.begin(func(kind string, content object) {
		r.published = append(r.published, received{kind: kind, content: content})
	})
	write(o)
	o.end()
	return r
}

func TestAFloodKeepsItsStartItsEndAndItsWarnings(t *testing.T) {
	const lines = 300_000
	r := cellOutput(func(o *output) {
		for i := range lines {
			fmt.Fprintf(o.stdout, "%07d", i)
			fmt.Fprintln(o.stdout)
			if i%100 == 0 {
				fmt.Fprintln(o.stderr, "warning")
			}
		}
	})
	expect(t, r.stream("stderr"), strings.Repeat("warning\n", lines/100))
	text := r.stream("stdout")
	expectPart(t, text, "0000000\n0000001\n", "0062499\n… (the cell has printed 500 kB", "0299998\n0299999\n")
	if len(text) > headBytes+3*tailBytes || len(r.published) > 1000 {
		t.Errorf("got %d bytes in %d messages", len(text), len(r.published))
	}
	for line := range strings.Lines(text) {
		if len(line) != len("0000000\n") && !strings.Contains(line, "…") {
			t.Errorf("%q is cut, and does not say so", line)
		}
	}
}

func TestOneHugeLineShowsWhereItIsCut(t *testing.T) {
	r := cellOutput(func(o *output) { fmt.Fprintln(o.stdout, "start"+strings.Repeat("7", 2*headBytes)+"end") })
	expectPart(t, r.stream("stdout"), "start77", "77…\n…", "\n…77", "77end\n")
}

func TestStreamsKeepTheirOrderAndTheirLetters(t *testing.T) {
	r := cellOutput(func(o *output) {
		_, _ = io.WriteString(o.stdout, "π"[:1])
		o.flush()
		_, _ = io.WriteString(o.stdout, "π"[1:])
		_, _ = io.WriteString(o.stderr, "b")
		_, _ = io.WriteString(o.stdout, "c")
	})
	var texts []any
	for _, m := range r.published {
		texts = append(texts, m.content["text"])
	}
	expect(t, texts, "[π b c]")
}

func TestPicturesAreBounded(t *testing.T) {
	large := bindings.Output{PNG: make([]byte, maxDisplayBytes/2+1)}
	r := cellOutput(func(o *output) {
		for range 5 {
			o.display(large)
		}
	})
	expect(t, r.kinds(), "display_data display_data stream")
	expectPart(t, r.stream("stderr"), "any more are left out")
}
