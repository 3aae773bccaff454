package bindings

import (
	"bytes"
	"io"

	"github.com/simsh/simsh/lua/declare"
)

var (
	overwriteOption = declare.Option("overwrite", declare.Boolean, "Allows replacing a data or pattern file that this run loaded.")
	// saveOptions is the last parameter of a function that writes a file.
	saveOptions = declare.Options(overwriteOption).Arg("options")
)

// destination is the file that a script has asked to have written.
type destination struct {
	name      string
	overwrite bool
}

func newDestination(name string, given *declare.Given) destination {
	return destination{name, overwriteOption.Of(given)}
}

// save writes a file whole or not at all, and returns its path.
func (w *Workbench) save(to destination, write func(io.Writer) error) (path string, err error) {
	draft, err := w.host.Files().Draft(to.name, to.overwrite, write)
	if err != nil {
		return "", err
	}
	return draft.Path, draft.Commit()
}

// writePicture writes an output file, and shows it on the page if there is one.
func (w *Workbench) writePicture(to destination, write func(io.Writer) error) error {
	w.mistakes.figureOutput = true
	var content bytes.Buffer
	_, err := w.save(to, func(file io.Writer) error {
		if w.live.IsOpen() {
			file = io.MultiWriter(file, &content)
		}
		return write(file)
	})
	if err == nil && w.live.IsOpen() {
		w.live.Page.ShowFile(to.name, content.Bytes())
	}
	return err
}
