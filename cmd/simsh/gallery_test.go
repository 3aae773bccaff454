package main

import (
	"bytes"
	"flag"
	"fmt"
	"html"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/scripts"
)

var redrawGallery = flag.Bool("gallery", false, "regenerate plots/gallery, and its list in docs/teaching.md")

const (
	galleryFolder  = "../../plots/gallery"
	galleryPage    = "../../docs/teaching.md"
	galleryCommand = "go test ./cmd/simsh -run TestGallery -gallery"
	galleryMark    = "<!-- The rest is written by: " + galleryCommand + " -->\n"
	galleryBytes   = 6_000_000 // every go install downloads it
)

// screenshots are the pictures that no example draws.
var screenshots = []string{"live_view.png", "playground.png"}

func TestGallery(t *testing.T) {
	page, err := os.ReadFile(galleryPage)
	must(t, err)
	prose, list, _ := strings.Cut(string(page), galleryMark)
	wanted := slices.Clone(screenshots)
	for _, example := range scripts.Examples() {
		wanted = append(wanted, example.Name+".png")
		if *redrawGallery {
			must(t, os.WriteFile(filepath.Join(galleryFolder, example.Name+".png"), pictureOf(t, example.Name), 0o644))
		}
	}
	if fresh := galleryList(t); *redrawGallery {
		must(t, os.WriteFile(galleryPage, []byte(prose+galleryMark+fresh), 0o644))
	} else if list != fresh {
		t.Errorf("docs/teaching.md does not list today's examples; run: %s", galleryCommand)
	}

	var size int64
	for _, name := range wanted {
		if info, err := os.Stat(filepath.Join(galleryFolder, name)); err != nil {
			t.Errorf("the gallery lacks %s; run: %s", name, galleryCommand)
		} else {
			size += info.Size()
		}
	}
	if size >= galleryBytes {
		t.Errorf("the gallery takes %d bytes, and must stay under %d", size, galleryBytes)
	}
	present, err := filepath.Glob(galleryFolder + "/[^.]*")
	must(t, err)
	for _, path := range present {
		if !slices.Contains(wanted, filepath.Base(path)) {
			t.Errorf("%s is no example's picture; delete it", path)
		}
	}
}

// pictureOf is the example's NAME.png, or else a still from its NAME.gif: the animations alone would fill the gallery.
func pictureOf(t *testing.T, name string) []byte {
	files := runExample(t, name).files
	if picture, ok := files["out/"+name+".png"]; ok {
		return []byte(picture)
	}
	film, err := gif.DecodeAll(strings.NewReader(files["out/"+name+".gif"]))
	if err != nil {
		t.Fatalf("%s must save %[1]s.png or %[1]s.gif: %v", name, err)
	}
	// Two fifths of the way through, the motion has begun and has not died down.
	still := image.NewRGBA(film.Image[0].Bounds())
	for _, changes := range film.Image[:len(film.Image)*2/5+1] {
		draw.Draw(still, changes.Bounds(), changes, changes.Bounds().Min, draw.Over)
	}
	var file bytes.Buffer
	must(t, png.Encode(&file, still))
	return file.Bytes()
}

func galleryList(t *testing.T) string {
	topics := map[string][]scripts.Example{}
	for _, example := range scripts.Examples() {
		topics[example.Topic] = append(topics[example.Topic], example)
	}
	var list strings.Builder
	for _, topic := range scripts.Topics {
		fmt.Fprintf(&list, "\n### %s%s\n\n<table>\n", strings.ToUpper(topic[:1]), topic[1:])
		for row := range slices.Chunk(topics[topic], 3) {
			list.WriteString("<tr valign=\"top\">\n")
			for _, example := range row {
				fmt.Fprintf(&list, `<td width="280"><img src="../plots/gallery/%[1]s.png" width="260" alt=""><br>`+
					`<a href="../scripts/%[2]s/%[1]s.lua">%[1]s</a><br>%[3]s</td>`+"\n", example.Name, topic, html.EscapeString(example.Summary))
			}
			list.WriteString("</tr>\n")
		}
		list.WriteString("</table>\n")
		delete(topics, topic)
	}
	for topic := range topics {
		t.Errorf("the topic %s has no place in the order of a course", topic)
	}
	return list.String()
}
