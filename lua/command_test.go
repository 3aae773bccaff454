//go:build unix

package lua_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simsh/simsh/lua"
)

func TestOnCommandTellsWhetherTheAnswerIsUsed(t *testing.T) {
	var heard []string
	h := newHost(t, lua.Options{OnCommand: func(text string, used bool) { heard = append(heard, fmt.Sprint(text, " ", used)) }})
	const script = `os.execute(": a") if os.execute(": b") == 0 then io.popen(": c"):close() end io.popen(": d", "w"):close()
		local function run(text) return os.execute(text) end
		assert(run(": e") == 0)`
	if err := h.Run(t.Context(), "s.lua", []byte(script), nil); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(heard, ""), ": a false: b true: c true: d false: e true"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
