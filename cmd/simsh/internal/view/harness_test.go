package view_test

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"

	"github.com/simsh/simsh/cmd/simsh/internal/cli"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// program is simsh, running in this process.
type program struct {
	t          testing.TB
	keys       io.Writer
	interrupts chan os.Signal
	status     chan int
	mu         sync.Mutex
	output     []byte
}

func (p *program) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = append(p.output, text...)
	return len(text), nil
}

func (p *program) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

func start(t testing.TB, args ...string) *program {
	stdin, keys := io.Pipe()
	p := &program{t: t, keys: keys}
	p.launch(stdin, p, args)
	t.Cleanup(func() { keys.Close(); p.stop() })
	return p
}

func (p *program) launch(stdin io.Reader, screen io.Writer, args []string) {
	p.interrupts, p.status = make(chan os.Signal, 1), make(chan int, 1)
	folder := p.t.TempDir()
	environment := map[string]string{"BROWSER": "none", "TERM": "xterm", "HOME": folder, "XDG_STATE_HOME": folder}
	go func() {
		defer close(p.status)
		p.status <- cli.Main(cli.Process{
			Args: append([]string{"--out", folder}, args...), Stdin: stdin, Stdout: screen, Stderr: screen,
			Getenv: func(name string) string { return environment[name] }, Interrupts: p.interrupts, Exit: func(int) {},
		})
	}()
}

// stop presses Ctrl-C until simsh ends.
func (p *program) stop() int {
	for {
		select {
		case status := <-p.status:
			return status
		case p.interrupts <- os.Interrupt:
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (p *program) expect(pattern string) string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	Eventually(p.t, func() bool { return wanted.MatchString(p.said()) }, func() string { return fmt.Sprintf("no %q in %q", pattern, p.said()) })
	return wanted.FindString(p.said())
}

func (p *program) enter(line string) { fmt.Fprintln(p.keys, line) }

// until types a Lua condition at the prompt until it holds.
func (p *program) until(condition string) {
	p.t.Helper()
	mark := fmt.Sprint("holds", len(p.said()))
	Eventually(p.t, func() bool {
		fmt.Fprintf(p.keys, "if %s then print('%s') end\n", condition, mark)
		return strings.Contains(p.said(), mark)
	}, func() string { return fmt.Sprintf("%s never held: %s", condition, p.said()) })
}

// patch is the middle of the strongly red pixels in the picture, and their number.
type patch struct {
	Point
	area float64
}

// pictureBox is where the picture is, once it has been drawn to fit there.
func pictureBox(b Tab) struct{ Top, Right, Bottom float64 } {
	b.T.Helper()
	return Evaluate[struct{ Top, Right, Bottom float64 }](b, `const box = $(".picture")?.getBoundingClientRect() ?? {};
		const frame = () => new Promise(requestAnimationFrame);
		frame().then(frame).then(() => box)`)
}

// findRed waits until what is red in the picture passes a test.
func findRed(b Tab, test func(patch) bool) (found patch) {
	b.T.Helper()
	Eventually(b.T, func() bool {
		box := pictureBox(b)
		picture := b.Screenshot()
		if box != pictureBox(b) { // A colour key that has just come takes room from the picture, and may have red in it.
			return false
		}
		found = patch{}
		for y := int(box.Top); y < int(box.Bottom); y++ {
			for x := range int(box.Right) {
				if red, green, blue, _ := picture.At(x, y).RGBA(); red > 0x6000+max(green, blue) {
					found = patch{found.Plus(float64(x), float64(y)), found.area + 1}
				}
			}
		}
		found.X, found.Y = found.X/found.area, found.Y/found.area
		return found.area > 0 && (test == nil || test(found))
	}, func() string { return fmt.Sprintf("what is red is %+v", found) })
	return found
}

// viewed starts a prompt after some Lua that opens the page, with the panel there from the start, so that the picture does not move.
func viewed(t *testing.T, browser *Browser, source string) (*program, Tab) {
	p := start(t, "-i", "-e", source+` print("ready")`)
	b := browser.Open(t, p.expect(address))
	b.Until(`text("log").includes("ready")`)
	return p, b
}

// replays runs some Lua that writes them, and gives the address of their folder.
func replays(t *testing.T, source string) string {
	folder := t.TempDir()
	if p := start(t, "--out", folder, "-e", source); <-p.status != 0 {
		t.Fatal(p.said())
	}
	return "file://" + folder + "/"
}
