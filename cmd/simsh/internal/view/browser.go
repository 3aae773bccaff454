package view

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"
)

// opener is the command that opens a file in the user's browser, or nil if they have none or want none.
func opener(file, system string, getenv func(string) string) []string {
	switch chosen := getenv("BROWSER"); {
	case chosen == "none":
		return nil
	case chosen != "":
		return chosenOpener(file, chosen)
	case getenv("SSH_CONNECTION") != "":
		return nil
	case system == "darwin":
		return []string{"open", file}
	case system == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler", file}
	case getenv("DISPLAY") != "" || getenv("WAYLAND_DISPLAY") != "":
		return []string{"xdg-open", file}
	}
	return nil
}

// chosenOpener reads BROWSER as xdg-open and Python do: a list of commands, of which the first that exists counts.
// Each may have arguments, in which %s stands for the file. If none exists, the result fails to start.
func chosenOpener(file, chosen string) []string {
	for _, entry := range filepath.SplitList(chosen) {
		if _, err := exec.LookPath(entry); err == nil { // A path may have spaces.
			return []string{entry, file}
		}
		words, err := shellquote.Split(filepath.ToSlash(entry))
		if err != nil || len(words) == 0 {
			continue
		}
		if _, err := exec.LookPath(words[0]); err != nil {
			continue
		}
		if !strings.Contains(entry, "%s") {
			return append(words, file)
		}
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "%s", file)
		}
		return words
	}
	return []string{chosen, file}
}

// launchBrowser reports whether it started one. Other users can read a command's arguments, so the browser is
// given a private file that leads to the address, and not the address with its token.
func (s *Server) launchBrowser() bool {
	launcher := filepath.Join(os.TempDir(), "simsh-view-"+rand.Text()+".html")
	command := opener(launcher, runtime.GOOS, s.options.Getenv)
	if command == nil {
		return false
	}
	s.launcher = launcher
	redirect := fmt.Appendf(nil, `<!doctype html><meta http-equiv="refresh" content="0; url=%s"><a href="%[1]s">The live view</a>`, s.Address())
	browser := exec.Command(command[0], command[1:]...)
	detach(browser)
	err := os.WriteFile(launcher, redirect, 0o600)
	if err == nil {
		err = browser.Start()
	}
	if err != nil {
		fmt.Fprintf(s.options.Announce, "No browser was opened (%v). Paste that address into one, or set BROWSER.\n", err)
		return false
	}
	go func() { _ = browser.Wait() }()
	return true
}

func (s *Server) removeLauncher() {
	if s.launcher != "" {
		_ = os.Remove(s.launcher) // Its token is dead by now.
	}
}
