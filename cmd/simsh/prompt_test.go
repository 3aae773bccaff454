//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

const (
	up, left, home, end = "\x1b[A", "\x1b[D", "\x1b[1~", "\x1b[4~"
	deleteKey, wordLeft = "\x1b[3~", "\x1b[1;5D"
	controlC            = "\x03"
)

func paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func TestGreetingAdviceWorks(t *testing.T) {
	u := launch(t, setup{})
	greeting := strings.Split(strings.TrimSpace(u.await(lineStarts)), "\r\n")
	if len(greeting) != 2 {
		t.Fatalf("the greeting is %q, want two lines", greeting)
	}
	advice := strings.Split(greeting[1], "  ")
	if figure := u.enter(advice[1]+"\r", 1); !regexp.MustCompile("[⠁-⣿]").MatchString(figure) {
		t.Errorf("%s drew no braille: %s", advice[1], figure)
	}
	if help := u.enter(advice[3]+"\r", 1); !strings.Contains(help, "gravity") {
		t.Errorf("%s gave %s", advice[3], help)
	}
	u.leave()
}

func TestEditingKeys(t *testing.T) {
	u := atPrompt(t, setup{}) // a terminal of width 0
	u.expect("13"+left+"2", "123\n")
	u.expect("2"+home+"1"+end+"3", "123\n")
	u.expect("1+23"+wordLeft+"1", "124\n")
	u.expect(deleteKey+"\x001\x00x"+left+deleteKey+deleteKey+"2", "12\n")
	u.expect("1\x1432\x14", "123\n")
	u.expect("99+1"+left+left+"\x172", "3\n")
	u.enter("7\x1a", 1) // Ctrl-Z with no shell to return to
	u.expect("8", "78\n")
	u.expect("io.write('no newline') x = 1", "no newline\n")
	u.leave()
}

func TestAnyKeysAreSurvived(t *testing.T) {
	u := atPrompt(t, setup{size: &pty.Winsize{Cols: 7, Rows: 5}})
	keys := []string{"m", "a", ".", " ", "θ", "\t", up, "\x1b[B", left, "\x1b[C", home, end, deleteKey, wordLeft,
		"\x7f", "\x00", "\a", "\v", "\f", "\x12", "\x13", "\x14", "\x15", "\x17", "\x19", "\x1bd", "\x1bf", paste("x\ty")}
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		var line string
		for range 40 {
			line += keys[random.IntN(len(keys))]
		}
		u.enter(line+home+"--\r", 1)
	}
	u.expect("6 * 7", "42\n")
	u.leave()
}

func TestPasting(t *testing.T) {
	u := atPrompt(t, setup{})
	pasted := "x\t= 1\r\nfor i = 1, 2 do\r\n\tprint(x + i)\r\nend\r\nname = io.read()\r\nAda\r\nprint(name)\r\n"
	if got := u.enter(paste(pasted), 6); got != "2\n3\nAda\n" {
		t.Errorf("got %q", got)
	}
	u.expect(paste("#'"+strings.Repeat("a", 5000)+"'"), "5000\n")
	u.expect("\t1", "1\n")
	u.expect(paste("('a\tb'):byte(2)"), "9\n")
	u.expect(up, "9\n")
	if got := u.enter(paste("io.read():byte(2)\na\tb\n"), 1); got != "9\n" {
		t.Errorf("a script read %q from a pasted tab", got)
	}
	u.leave()
}

func TestCompletion(t *testing.T) {
	u := atPrompt(t, setup{size: &pty.Winsize{Cols: 30, Rows: 24}})
	u.expect("math.sq\t(16)", "4\n")
	u.expect("local velocity = vec(3, 4)", "")
	u.expect("veloc\t:len2\t()", "25\n")
	u.expect("sim.world{ integra\t= 'rk4' }.integrator == 'rk4'", "true\n")
	wide := strings.Repeat("w", 40)
	u.expect(wide+"1, "+wide+"2 = 1, 2", "")
	u.press("ww\t\t\t\x1b[B")
	u.await(wide + "1\r\n" + wide + "2\r\n")
	u.expect("2", "2\n")
	u.leave()
}

func TestHistoryOutlivesTheSession(t *testing.T) {
	first := atPrompt(t, setup{})
	first.expect("\x12"+controlC+"6 * 7", "42\n") // after giving up a search of nothing
	first.expect("2 ^ 10", "1024\n")
	first.expect(up+up, "42\n")
	first.leave()

	second := atPrompt(t, setup{env: []string{"SIMSH_HISTORY=" + first.historyFile()}})
	second.expect(up, "42\n")
	second.expect("\x12^", "1024\n")
	second.leave()
}

func TestControlCGivesThePromptBack(t *testing.T) {
	u := atPrompt(t, setup{})
	u.expect("local kept = 5", "")
	u.expect("if kept then", "")
	u.await("...> ")
	u.enter("dropped"+controlC, 1)
	for _, endless := range []string{"while true do end\nkept = 'the rest of the paste'", "io.read()"} {
		u.press(paste("print('go' .. 'ing') " + endless + "\n"))
		u.await("going\r\n")
		u.press(controlC)
		u.await("interrupted\r\n")
		u.await(lineStarts)
		u.expect("kept", "5\n")
	}
	u.leave()
}

func TestTheRestOfAPastedBlockThatDoesNotCompileIsNotRun(t *testing.T) {
	u := atPrompt(t, setup{})
	u.press(paste("if 1 != 1 then\n\tran = true\nend\nprint('af' .. 'ter', ran)\n"))
	u.await("after\tnil\r\n")
	u.await(lineStarts)
	u.enter("x = = 1\r", 1)
	u.expect("  1 + 1", "2\n")
	u.leave()
}

func TestLongRunShowsProgressAndCanBeStopped(t *testing.T) {
	u := atPrompt(t, setup{})
	u.expect("world = sim.world{} ball = world:body{ vel = vec(1, 0) } world:run(1)", "")
	u.press("world:run(1e9)\r")
	u.await("(Ctrl-C stops)")
	u.press(controlC)
	u.await("\r\x1b[Kinterrupted\r\n")
	u.await(lineStarts)
	u.expect("stopped = world.t world:run(1) print(stopped > 1, math.abs(ball.x / (stopped + 1) - 1) < 1e-6)", "true\ttrue\n")
	u.leave()
}

func TestInterruptedScriptClosesItsModels(t *testing.T) {
	u := launch(t, setup{args: []string{"-e",
		"w = sim.world{} w:on('init', function() print('going') end) w:on('finish', function() print('closed') end) w:run(1e9)"}})
	u.await("going\r\n")
	u.press(controlC)
	if last := u.ends(130); !strings.Contains(last, "closed") {
		t.Errorf("got %q", last)
	}
}

func TestSecondControlCLeavesAStuckScript(t *testing.T) {
	// Nothing can cancel a read that waits inside the operating system.
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, unix.Mkfifo(pipe, 0o600))
	u := launch(t, setup{args: []string{"-e", "io.open(...):read('*a')", "--", pipe}})
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	must(t, err)
	defer writer.Close()
	_, err = writer.Write(make([]byte, 1<<20)) // more than a pipe holds, so the read has begun
	must(t, err)
	u.press(controlC)
	u.await("Ctrl-C again")
	u.press(controlC)
	u.ends(130)
}

func TestColourObeysTheEnvironment(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	for variable, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		u := launch(t, setup{env: []string{variable}, args: []string{"-e", "plot.curve(math.sin, 0, 1):show() error('boom')"}})
		if shown := u.ends(1); colour.MatchString(shown) != want {
			t.Errorf("with %s: %q", variable, shown)
		}
	}
}

func TestDumbTerminalGetsPlainPrompts(t *testing.T) {
	u := launch(t, setup{env: []string{"TERM=dumb"}})
	u.await("simsh> ")
	u.press("6 * 7\n")
	if got := u.await("simsh> "); got != "6 * 7\r\n42\r\n" {
		t.Errorf("got %q", got)
	}
	u.leave()
}

func TestErrorsAtThePromptAreNotFatal(t *testing.T) {
	u := atPrompt(t, setup{args: []string{"-i", "-e", "height = 20"}})
	if got := u.enter("error('boom')\r", 1); !strings.Contains(got, "boom") {
		t.Errorf("got %q", got)
	}
	u.press("os.exit(height)\r")
	u.ends(20)
}
