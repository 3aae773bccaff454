package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/plots"
)

// WritePNGs writes numbered pictures. It replaces no file until every frame is drawn, and then removes what is left of an older series.
func (a *Animation) WritePNGs(overwrite bool) (int, error) {
	var drafts []*lua.Draft
	defer func() {
		for _, draft := range drafts {
			draft.Discard()
		}
	}()
	series := frameSeries(a.Path)
	current := map[string]bool{}
	count, err := a.eachFigure(func(f still, n, count int) ([]string, error) {
		var picture bytes.Buffer
		notes, err := f.Encode(&picture, plots.PNG)
		if err != nil {
			return nil, err
		}
		name := series.name(n, len(strconv.Itoa(count)))
		draft, err := a.Host.Files().Draft(name, overwrite, func(file io.Writer) error {
			_, err := file.Write(slices.Insert(picture.Bytes(), pngHeaderSize, frameLabel(n)...))
			return err
		})
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, draft)
		current[name] = true
		return notes, nil
	})
	if err != nil {
		return 0, err
	}
	for _, draft := range drafts {
		if err := draft.Commit(); err != nil {
			return 0, err
		}
	}
	a.removeOlderFrames(series, current)
	return count, nil
}

func (a *Animation) removeOlderFrames(series frameSeries, current map[string]bool) {
	files := a.Host.Files()
	for name, n := range series.candidates(files) {
		if !current[name] && isFrame(files, name, n) {
			_ = files.RemoveOutput(name) // If the next one stays, the warning below tells of it.
		}
	}
	next := series.name(len(current)+1, len(strconv.Itoa(len(current))))
	if file, err := files.OpenOutput(next); err == nil {
		_ = file.Close()
		a.Warn("%s is not part of this animation, but a video made from the numbered files would include it; move or delete it", file.Name())
	}
}

// frameSeries is the path that a script gave for numbered pictures.
type frameSeries string

var numberPlace = regexp.MustCompile(`%(0[1-9])?d`)

// name makes "a.png" into "a_0001.png", with more digits if asked, unless the path has a place for the number, as "a%03d.png" has.
func (s frameSeries) name(n, digits int) string {
	return numberPlace.ReplaceAllStringFunc(s.format(digits), func(verb string) string { return fmt.Sprintf(verb, n) })
}

func (s frameSeries) format(digits int) string {
	path := string(s)
	if numberPlace.MatchString(path) {
		return path
	}
	ending := filepath.Ext(path)
	return fmt.Sprintf("%s_%%0%dd%s", strings.TrimSuffix(path, ending), max(4, digits), ending)
}

// candidates gives the names of the series that the files in its folder suggest, each with its number.
func (s frameSeries) candidates(files *lua.Files) map[string]int {
	format := s.format(0)
	folderName, prefix := filepath.Split(format[:numberPlace.FindStringIndex(format)[0]])
	folder, err := files.OpenOutput(folderName + ".")
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.Readdirnames(0) // After a failure it gives those that it could read.
	found := map[string]int{}
	for _, entry := range entries {
		rest, matches := strings.CutPrefix(entry, prefix)
		// The number may be followed by a digit that belongs to the name, so each length is tried.
		for digits := 1; matches && digits <= len(rest); digits++ {
			n, err := strconv.Atoi(rest[:digits])
			if err != nil || n > 2*maxPictures {
				break
			}
			if name := s.name(n, min(digits, 9)); strings.HasPrefix(name, folderName+entry) {
				found[name] = n
			}
		}
	}
	return found
}

// pngHeaderSize covers the signature and the IHDR chunk, with which every PNG begins.
const pngHeaderSize = 33

// frameLabel is a PNG text chunk. It tells a frame from a picture of the user's that has such a name, as "survey_2024.png" has.
func frameLabel(n int) []byte {
	const kind = "tEXt"
	body := fmt.Appendf(nil, "%sComment\x00simsh frame %d", kind, n)
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(body)-len(kind)))
	return binary.BigEndian.AppendUint32(append(chunk, body...), crc32.ChecksumIEEE(body))
}

func isFrame(files *lua.Files, name string, n int) bool {
	file, err := files.OpenOutput(name)
	if err != nil {
		return false
	}
	defer file.Close()
	want := frameLabel(n)
	label := make([]byte, len(want))
	_, err = file.ReadAt(label, pngHeaderSize)
	return err == nil && bytes.Equal(label, want)
}
