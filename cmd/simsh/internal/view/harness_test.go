package view_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/simsh/simsh/cmd/simsh/internal/cli"
)

// patience is for a machine that is very busy. A test that passes does not wait for it.
const patience = 25 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, holds func() bool, complaint func() string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(complaint())
		}
	}
}

// program is simsh, running in this process.
type program struct {
	t          *testing.T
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

func start(t *testing.T, args ...string) *program {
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
	eventually(p.t, func() bool { return wanted.MatchString(p.said()) }, func() string { return fmt.Sprintf("no %q in %q", pattern, p.said()) })
	return wanted.FindString(p.said())
}

func (p *program) enter(line string) { fmt.Fprintln(p.keys, line) }

// until types a Lua condition at the prompt until it holds.
func (p *program) until(condition string) {
	p.t.Helper()
	mark := fmt.Sprint("holds", len(p.said()))
	eventually(p.t, func() bool {
		fmt.Fprintf(p.keys, "if %s then print('%s') end\n", condition, mark)
		return strings.Contains(p.said(), mark)
	}, func() string { return fmt.Sprintf("%s never held: %s", condition, p.said()) })
}

func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("the page is not tested, because chromium is not on the PATH")
	}
	must(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(func() { quit(); release() })
	must(t, chromedp.Do(browser))
	return browser
}

// tab is a page whose console must show no error.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T, browser context.Context, address string) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	b, messages, heard := tab{t, ctx}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			// The browser itself reports the lost connection when simsh ends.
			if err == nil && (message.IsException() || message.Type == "error") && !strings.Contains(message.Text, "net::ERR_") {
				t.Errorf("the console says: %v", message)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-heard })
	b.do(chromedp.EmulateViewport(1000, 600), chromedp.Navigate(address))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// evaluate offers $(selector) and text(id).
func evaluate[T any](b tab, expression string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](
		"{ const $ = s => document.querySelector(s), text = id => $('#' + id).textContent; "+expression+" }"))
	must(b.t, err)
	return result
}

func (b tab) until(condition string) {
	b.t.Helper()
	eventually(b.t, func() bool { return evaluate[bool](b, "Boolean("+condition+")") },
		func() string { return condition + " never held:\n" + evaluate[string](b, "document.body.innerText") })
}

func (b tab) click(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b tab) press(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

// choose moves a slider or a menu.
func (b tab) choose(selector string, value float64) {
	b.t.Helper()
	evaluate[bool](b, fmt.Sprintf(`$(%q).value = %g; ["input", "change"].every(name => $(%[1]q).dispatchEvent(new Event(name)))`, selector, value))
}

func (b tab) drag(x, y, dx, dy float64) {
	b.t.Helper()
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x+dx, y+dy, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x+dx, y+dy, chromedp.ButtonLeft))
}

// patch is the middle of the strongly red pixels in the picture, and their number.
type patch struct{ x, y, area float64 }

// findRed waits until what is red in the picture passes a test.
func (b tab) findRed(test func(patch) bool) (found patch) {
	b.t.Helper()
	eventually(b.t, func() bool {
		shot, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b.t, err)
		picture, err := png.Decode(bytes.NewReader(shot))
		must(b.t, err)
		found = patch{}
		corner := evaluate[[2]int](b, "[$('#viewer').clientWidth, $('#viewer').offsetTop + $('#viewer').clientHeight]")
		for y := range corner[1] {
			for x := range corner[0] {
				if red, green, blue, _ := picture.At(x, y).RGBA(); red > 0x6000+max(green, blue) {
					found = patch{found.x + float64(x), found.y + float64(y), found.area + 1}
				}
			}
		}
		found.x, found.y = found.x/found.area, found.y/found.area
		return found.area > 0 && (test == nil || test(found))
	}, func() string { return fmt.Sprintf("what is red is %+v", found) })
	return found
}
