package site

import (
	"bytes"
	"image"
	_ "image/gif" // for image.Decode
	"image/jpeg"
	_ "image/png" // for image.Decode
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"github.com/simsh/simsh/scripts"
)

// A Lesson is a script in the site's list.
type Lesson struct {
	Name, Topic, Summary string
	// Files are the script, and then those that it reads.
	Files []File
	// Picture is a small JPEG, or nil.
	Picture []byte
}

// A File has a name that is relative to its lesson's script, with forward slashes. One that is Lua is in UTF-8, and can be edited.
type File struct {
	Name    string
	Content []byte
	IsLua   bool
}

func (l Lesson) hasWorkbook() bool {
	return slices.ContainsFunc(l.Files, func(f File) bool { return strings.HasPrefix(strings.ToLower(path.Ext(f.Name)), ".xls") })
}

// Examples are the lessons of a site that is given none, in the order of a course.
func Examples(assets fs.FS) (lessons []Lesson) {
	for _, example := range scripts.Examples() {
		picture, _ := fs.ReadFile(assets, path.Join(picturesName, example.Name+".jpg")) // A new example may have none yet.
		lessons = append(lessons, Lesson{
			Name: example.Name, Topic: example.Topic, Summary: example.Summary, Picture: picture,
			Files: []File{{Name: example.Name + ".lua", Content: []byte(example.Source), IsLua: true}},
		})
	}
	slices.SortStableFunc(lessons, func(a, b Lesson) int {
		return slices.Index(scripts.Topics, a.Topic) - slices.Index(scripts.Topics, b.Topic)
	})
	return lessons
}

// thumbnail is nil for a picture that is no PNG or GIF.
func thumbnail(picture []byte) []byte {
	const width, height, quality = 360, 240, 70
	large, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil
	}
	size := large.Bounds().Size()
	scale := min(width/float64(size.X), height/float64(size.Y))
	small := image.NewRGBA(image.Rect(0, 0, max(int(scale*float64(size.X)), 1), max(int(scale*float64(size.Y)), 1)))
	draw.Draw(small, small.Bounds(), image.White, image.Point{}, draw.Src)
	draw.CatmullRom.Scale(small, small.Bounds(), large, large.Bounds(), draw.Over, nil)
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, small, &jpeg.Options{Quality: quality}) // It fails only for a huge picture.
	return encoded.Bytes()
}
