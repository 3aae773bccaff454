// Simsh is a simulation workbench: it runs physics scenarios written in Lua,
// from a file or at a prompt, and plots the results. See "simsh --help".
package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/cmd/simsh/internal/cli"
	"github.com/simsh/simsh/cmd/simsh/internal/limit"
)

// What a shell reports for a program that SIGQUIT ended.
const statusQuit = 128 + int(syscall.SIGQUIT)

func main() {
	limit.TuneCollector()
	cobra.MousetrapHelpText = "" // A double click on simsh.exe gives the prompt, not cobra's advice to open a terminal.
	interrupts, quits := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	// Go would answer Ctrl-\ with a dump of its goroutines.
	signal.Notify(quits, syscall.SIGQUIT)
	go func() {
		<-quits
		os.Exit(statusQuit)
	}()

	os.Exit(cli.Main(cli.Process{
		Args:        os.Args[1:],
		Stdin:       os.Stdin,
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
		Getenv:      os.Getenv,
		Interrupts:  interrupts,
		OnTerminate: onTerminate,
		Exit:        os.Exit,
	}))
}

// onTerminate lets a later SIGTERM end the process outright, but not one that comes at once: timeout(1) sends two.
func onTerminate(handle func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	go func() {
		<-signals
		handle()
		time.Sleep(time.Second)
		signal.Stop(signals)
	}()
}
