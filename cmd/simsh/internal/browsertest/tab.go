package browsertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// Tab is a page whose console must show no error. Its methods fail the test if they cannot do their work.
type Tab struct {
	T       testing.TB
	Browser *Browser
	id      string
	// top is the tab's own context, where id may be a frame in it.
	top string
}

// Open shows an address in a new window of 1000 by 600, which is closed at the end of the test.
func (b *Browser) Open(t testing.TB, address string) Tab {
	t.Helper()
	var created struct{ Context, UserContext string }
	if b.profiles[t] == "" {
		must(t, b.call("browser.createUserContext", object{}, &created))
		b.profiles[t] = created.UserContext
		t.Cleanup(func() { must(t, b.call("browser.removeUserContext", object{"userContext": b.profiles[t]}, nil)) })
	}
	must(t, b.call("browsingContext.create", object{"type": "window", "userContext": b.profiles[t]}, &created))
	tab := Tab{t, b, created.Context, created.Context}
	t.Cleanup(func() {
		tab.Close()
		for _, text := range b.TakeErrors() {
			t.Errorf("the console says: %s", text)
		}
	})
	tab.Resize(1000, 600)
	tab.Go(address)
	return tab
}

func (tab Tab) do(method string, parameters object, result any) {
	tab.T.Helper()
	if parameters["context"] == nil {
		parameters["context"] = tab.id
	}
	must(tab.T, tab.Browser.call(method, parameters, result))
}

// Close does nothing to a tab that is closed.
func (tab Tab) Close() {
	_ = tab.Browser.call("browsingContext.close", object{"context": tab.top}, nil)
}

// Go shows an address.
func (tab Tab) Go(address string) {
	tab.T.Helper()
	tab.do("browsingContext.navigate", object{"url": address, "wait": "complete"}, nil)
}

// Reload shows the same address again.
func (tab Tab) Reload() {
	tab.T.Helper()
	tab.do("browsingContext.reload", object{"wait": "complete"}, nil)
}

// Resize sets the size of the page.
func (tab Tab) Resize(width, height int) {
	tab.T.Helper()
	tab.do("browsingContext.setViewport", object{"context": tab.top, "viewport": object{"width": width, "height": height}}, nil)
}

// Evaluate gives the value of a script's last statement, or of the promise that it gives, through JSON.
// The script can use $(selector), all(selector) and text(id).
func Evaluate[T any](tab Tab, script string) (value T) {
	tab.T.Helper()
	const helpers = "var $ = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)], text = id => $('#' + id).textContent;"
	var handle, answer struct {
		Result struct {
			Handle string
			Value  json.RawMessage
		}
		ExceptionDetails *struct{ Text string }
	}
	target := object{"context": tab.id}
	tab.do("script.evaluate", object{"target": target, "expression": helpers + "{" + script + "}", "awaitPromise": true, "resultOwnership": "root",
		"userActivation": true, "serializationOptions": object{"maxObjectDepth": 0}}, &handle)
	if handle.ExceptionDetails != nil {
		tab.T.Fatalf("%s: %s", script, handle.ExceptionDetails.Text)
	}
	text := handle.Result.Value
	if handle.Result.Handle != "" {
		tab.do("script.callFunction", object{"target": target, "functionDeclaration": "x => JSON.stringify(x)", "awaitPromise": false,
			"arguments": []object{{"handle": handle.Result.Handle}}}, &answer)
		var quoted string
		must(tab.T, json.Unmarshal(answer.Result.Value, &quoted))
		text = []byte(quoted)
	}
	if text != nil {
		must(tab.T, json.Unmarshal(text, &value))
	}
	return value
}

// Run runs a script for its effects.
func (tab Tab) Run(script string) {
	tab.T.Helper()
	Evaluate[any](tab, script+"; null")
}

// Until waits for an expression to be true.
func (tab Tab) Until(condition string) {
	tab.T.Helper()
	Eventually(tab.T, func() bool { return Evaluate[bool](tab, "Boolean("+condition+")") },
		func() string { return condition + " never held:\n" + Evaluate[string](tab, "document.body.innerText") })
}

// Choose moves a slider or a menu.
func (tab Tab) Choose(selector string, value any) {
	tab.T.Helper()
	tab.Until(fmt.Sprintf("$(%q)", selector))
	tab.Run(fmt.Sprintf(`$(%q).value = "%v"; for (const name of ["input", "change"]) $(%[1]q).dispatchEvent(new Event(name, { bubbles: true }))`, selector, value))
}

// Screenshot is what is in sight.
func (tab Tab) Screenshot() image.Image {
	tab.T.Helper()
	var shot struct{ Data []byte }
	tab.do("browsingContext.captureScreenshot", object{"context": tab.top}, &shot)
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	must(tab.T, err)
	return picture
}

// Download clicks an element, and returns the content of the file with a name that this downloads.
func (tab Tab) Download(selector, name string) (content []byte) {
	tab.T.Helper()
	folder := tab.T.TempDir()
	must(tab.T, tab.Browser.call("browser.setDownloadBehavior", object{
		"downloadBehavior": object{"type": "allowed", "destinationFolder": folder}, "userContexts": []string{tab.Browser.profiles[tab.T]},
	}, nil))
	tab.Click(selector)
	var entries []os.DirEntry
	Eventually(tab.T, func() bool {
		entries, _ = os.ReadDir(folder) // A second file is the part that has come so far.
		content, _ = os.ReadFile(filepath.Join(folder, name))
		return len(entries) == 1 && len(content) > 0
	}, func() string { return fmt.Sprintf("%s was not downloaded; there is %v", name, entries) })
	return content
}
