package page

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
	"github.com/simsh/simsh/plots/web"
)

const maxFigures, maxFigureBytes = 24, 32 << 20

type figure struct {
	web.Figure
	mediaType string
	content   []byte
}

// ShowFile adds a saved picture, in place of any with its name, if a browser can show it.
// One with no name is a PNG that was only shown. A picture that is both shown and saved appears once.
func (s *State) ShowFile(name string, content []byte) {
	mediaType := fileutil.ImageType(cmp.Or(name, ".png"))
	if mediaType == "" || len(content) > maxFigureBytes {
		return
	}
	s.change(func() {
		same := func(f figure) bool { return bytes.Equal(f.content, content) }
		if name == "" && slices.ContainsFunc(s.figures, same) {
			return
		}
		s.figures = slices.DeleteFunc(s.figures, func(f figure) bool { return f.Name == "" && same(f) || f.Name != "" && f.Name == name })
		s.figures = append(s.figures[max(len(s.figures)+1-maxFigures, 0):], figure{web.Figure{ID: s.version, Name: name}, mediaType, content})
	})
}

// File finds figures/ID, or recordings/INDEX in the latest controls. write is nil if there is none.
func (s *State) File(path string) (mediaType string, write func(io.Writer) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.figures {
		if path == "figures/"+strconv.Itoa(f.ID) {
			return f.mediaType, fileutil.Content(f.content)
		}
	}
	for i, recording := range s.status.Controls.Recordings {
		if path == fmt.Sprint("recordings/", i) {
			return "text/csv; charset=utf-8", recording.WriteCSV
		}
	}
	return "", nil
}
