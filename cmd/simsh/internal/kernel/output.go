package kernel

import (
	"bytes"
	"fmt"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/simsh/simsh/bindings"
)

// The limits are for each cell. They keep a runaway loop within what a browser can show, and what Jupyter's server passes on.
const (
	flushInterval = 100 * time.Millisecond
	// Of each stream, the start and the end are shown.
	headBytes, tailBytes = 500_000, 10_000
	// maxSwitches between the two streams keep their order, at the cost of a message each.
	maxSwitches     = 200
	maxDisplayBytes = 32 << 20
)

// output gathers what a cell prints into few messages. A command that the cell has started writes from another goroutine.
type output struct {
	stdout, stderr *stream

	mutex          sync.Mutex
	publish        func(kind string, content object)
	flushDue       bool
	latest         *stream
	switches       int
	displayedBytes int
}

type stream struct {
	output  *output
	name    string
	pending []byte
	// room is how many more bytes the head can take. overflow counts the bytes that came after it, and tail has the last of them.
	room     int
	tail     []byte
	overflow int
}

func newOutput() *output {
	o := &output{publish: func(string, object) {}}
	o.stdout = &stream{output: o, name: "stdout"}
	o.stderr = &stream{output: o, name: "stderr"}
	return o
}

// begin sends output to another cell.
func (o *output) begin(publish func(kind string, content object)) {
	o.end()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.publish = publish
	o.switches = 0
	o.displayedBytes = 0
}

// end sends all that is left.
func (o *output) end() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, s := range []*stream{o.stdout, o.stderr} {
		s.addTail()
		s.send(len(s.pending))
		*s = stream{output: o, name: s.name, room: headBytes}
	}
}

func (o *output) flush() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.flushDue = false
	o.sendPending()
}

func (o *output) sendPending() {
	o.stdout.send(completeRunesLength(o.stdout.pending))
	o.stderr.send(completeRunesLength(o.stderr.pending))
}

// display shows a figure or a replay after what has been printed.
func (o *output) display(shown bindings.Output) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.displayedBytes > maxDisplayBytes {
		return
	}
	o.sendPending()
	o.publish("display_data", displayData(shown))
	o.displayedBytes += len(shown.PNG) + len(shown.HTML)
	if o.displayedBytes > maxDisplayBytes {
		o.publish("stream", object{"name": "stderr", "text": fmt.Sprintf(
			"warning: this cell has shown %d MB of pictures, so any more are left out; save them, or make an animation\n", maxDisplayBytes>>20)})
	}
}

func displayData(shown bindings.Output) object {
	data := object{"text/plain": shown.Text}
	if shown.PNG != nil {
		data["image/png"] = shown.PNG
	}
	if shown.HTML != "" {
		data["text/html"] = shown.HTML
	}
	return object{"data": data, "metadata": object{}}
}

func (s *stream) Write(text []byte) (int, error) {
	o := s.output
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.latest != s && o.switches < maxSwitches {
		o.switches++
		o.sendPending()
	}
	o.latest = s
	s.add(text)
	if !o.flushDue {
		o.flushDue = true
		time.AfterFunc(flushInterval, o.flush)
	}
	return len(text), nil
}

func (s *stream) add(text []byte) {
	head := text[:min(len(text), s.room)]
	s.room -= len(head)
	s.pending = append(s.pending, head...)
	rest := text[len(head):]
	if len(rest) > 0 && s.overflow == 0 {
		s.cutHead()
	}
	s.overflow += len(rest)
	s.tail = append(s.tail, rest[max(len(rest)-2*tailBytes, 0):]...)
	if len(s.tail) > 2*tailBytes {
		s.tail = append(s.tail[:0], s.tail[len(s.tail)-tailBytes:]...)
	}
}

// cutHead ends the head with a whole line if it can, since half of a number reads as another.
func (s *stream) cutHead() {
	if end := bytes.LastIndexByte(s.pending, '\n') + 1; end > 0 {
		s.tail = append(s.tail, s.pending[end:]...)
		s.overflow = len(s.tail)
		s.pending = s.pending[:end]
	} else {
		s.pending = append(s.pending[:completeRunesLength(s.pending)], "…\n"...)
	}
	s.pending = fmt.Appendf(s.pending, "… (the cell has printed %d kB, so only the end of the rest is shown; write long results to a file)\n",
		headBytes/1000)
}

func (s *stream) addTail() {
	tail := s.tail
	if s.overflow > len(tail) {
		if _, lines, _ := bytes.Cut(tail, []byte("\n")); len(lines) > 0 {
			tail = lines
		} else {
			s.pending = append(s.pending, "…"...)
		}
	}
	s.pending = append(s.pending, tail...)
}

func (s *stream) send(length int) {
	if length > 0 {
		s.output.publish("stream", object{"name": s.name, "text": string(s.pending[:length])})
		s.pending = s.pending[length:]
	}
}

// completeRunesLength is the length of text without a last rune whose other bytes are still to come.
func completeRunesLength(text []byte) int {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
