package lua

import (
	"context"
	"errors"
	"testing"

	glua "github.com/yuin/gopher-lua"
)

func TestAnInterruptAtACoroutinesFirstInstruction(t *testing.T) {
	h := New(Options{})
	defer h.Close()
	ctx, cancel := context.WithCancel(t.Context())
	err := h.Do(ctx, func(L *glua.LState) {
		L.Push(L.GetField(L.GetGlobal("coroutine"), "wrap"))
		L.Push(L.GetGlobal("print"))
		L.Call(1, 1)
		cancel()
		L.Call(0, 0)
	})
	if !errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v", err)
	}
}
