package site

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/simsh/simsh/plots/web"
	"github.com/simsh/simsh/scripts"
)

const (
	modulePath       = "github.com/simsh/simsh"
	workerPackage    = "./cmd/simsh/internal/site/worker"
	workbooksPackage = "./cmd/simsh/internal/site/workbooks"
)

// compress is a script for Node, since Go has no Brotli. Beyond this quality it takes far longer, for a few percent.
const compress = `const zlib = require("zlib"), fs = require("fs"), { BROTLI_PARAM_QUALITY: quality, BROTLI_PARAM_LGWIN: window } = zlib.constants;
fs.writeFileSync(process.argv[2], zlib.brotliCompressSync(fs.readFileSync(process.argv[1]), { params: { [quality]: 7, [window]: 24 } }));`

type builder struct {
	ctx                  context.Context
	source, scratch, out string // folders
}

// Build makes the assets in a folder, from simsh's source, with Go and npm.
func Build(ctx context.Context, folder string, progress io.Writer) (err error) {
	if err := checkTools(); err != nil {
		return err
	}
	b := &builder{ctx: ctx}
	b.out, err = filepath.Abs(folder)
	if err != nil {
		return err
	}
	b.scratch, err = os.MkdirTemp("", "simsh-site-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	fmt.Fprintln(progress, "Building the playground with Go and npm. This is done once, and can take a few minutes.")
	for _, step := range []func() error{b.findSource, b.checkSource, b.bundle, b.compileEngine, b.compileWorkbooks, b.copyRuntime, b.makePictures, b.gatherLicenses} {
		if err := step(); err != nil {
			return fmt.Errorf("cannot build the playground: %w", err)
		}
	}
	return nil
}

func checkTools() error {
	var missing []string
	for _, tool := range [][2]string{{"go", "Go (https://go.dev/dl)"}, {"npm", "npm (it comes with Node.js, https://nodejs.org)"}} {
		if _, err := exec.LookPath(tool[0]); err != nil {
			missing = append(missing, tool[1])
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("this simsh was built from source, so it has to build the playground once; install %s, "+
		"or use the simsh of a release archive, which has it built", strings.Join(missing, " and "))
}

// run gives a command's output. Go builds for the browser.
func (b *builder) run(folder, program string, arguments ...string) (string, error) {
	command := exec.CommandContext(b.ctx, program, arguments...)
	command.Dir = folder
	command.Env = append(command.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK=off", "GOFLAGS=")
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if b.ctx.Err() != nil {
		return "", b.ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, arguments[0], err, bytes.TrimSpace(complaints.Bytes()))
	}
	return strings.TrimSpace(string(output)), nil
}

// findSource looks where this program was built, then asks Go for its version, and then looks at the current folder.
func (b *builder) findSource() error {
	isSource := func(folder string) bool {
		b.source = folder
		_, err := os.Stat(filepath.Join(folder, workerPackage))
		return err == nil && filepath.IsAbs(folder)
	}
	_, thisFile, _, _ := runtime.Caller(0)
	if isSource(strings.TrimSuffix(thisFile, "cmd/simsh/internal/site/build.go")) {
		return nil
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Sum != "" {
		var module struct{ Dir string }
		output, _ := b.run(b.scratch, "go", "mod", "download", "-json", modulePath+"@"+build.Main.Version)
		if json.Unmarshal([]byte(output), &module) == nil && isSource(module.Dir) {
			return nil
		}
	}
	if current, _ := b.run("", "go", "list", "-m", "-f", "{{.Dir}}", modulePath); isSource(current) {
		return nil
	}
	return errors.New("the source from which this simsh was built has gone; run this command once in a clone of simsh")
}

// checkSource refuses a source whose engine may not fit this program's page.
func (b *builder) checkSource() error {
	own, found := Site{}, Site{}
	source := os.DirFS(filepath.Join(b.source, "plots", "web"))
	err := errors.Join(
		own.copy("page", web.Page(), "*.js"), own.copy("", web.Playground(), "playground/*.js"),
		found.copy("", source, "page/*.js"), found.copy("", source, "playground/*.js"))
	if err == nil && own.hash() != found.hash() {
		return fmt.Errorf("the source in %s has changed since this simsh was built; build simsh again", b.source)
	}
	return err
}

func (b *builder) bundle() error {
	if err := os.CopyFS(b.scratch, web.Playground()); err != nil {
		return err
	}
	if _, err := b.run(b.scratch, "npm", "ci", "--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	if _, err := b.run(b.scratch, "npm", "run", "bundle"); err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(b.out, "bundled"), os.DirFS(filepath.Join(b.scratch, "bundled")))
}

func (b *builder) compile(name, program string, flags ...string) error {
	module := filepath.Join(b.scratch, "module.wasm")
	arguments := slices.Concat([]string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", module}, flags, []string{program})
	if _, err := b.run(b.source, "go", arguments...); err != nil {
		return err
	}
	_, err := b.run("", "node", "-e", compress, module, filepath.Join(b.out, name))
	return err
}

func (b *builder) compileWorkbooks() error {
	return b.compile(workbooksName, workbooksPackage, "-tags=workbooks")
}

// compileEngine leaves out gonum/plot's twelve default fonts, a quarter of the download. That library parses them as it starts,
// though simsh draws with its own, so each is replaced by one that is linked in anyway.
func (b *builder) compileEngine() error {
	const fonts = "codeberg.org/go-fonts/liberation"
	requirements, err1 := os.ReadFile(filepath.Join(b.source, "go.mod"))
	sums, err2 := os.ReadFile(filepath.Join(b.source, "go.sum"))
	files := Site{
		"engine.mod":   fmt.Appendf(requirements, "\nreplace %s => %q\n", fonts, filepath.Join(b.scratch, "fonts")),
		"engine.sum":   sums,
		"fonts/go.mod": []byte("module " + fonts + "\n"),
	}
	for _, family := range []string{"mono", "sans", "serif"} {
		for _, style := range []string{"regular", "bold", "italic", "bolditalic"} {
			name := "liberation" + family + style
			files["fonts/"+name+"/font.go"] = []byte("package " + name + `; import "golang.org/x/image/font/gofont/goregular"; var TTF = goregular.TTF`)
		}
	}
	if err := errors.Join(err1, err2, files.writeFiles(b.scratch)); err != nil {
		return err
	}
	return b.compile(engineName, workerPackage, "-modfile="+filepath.Join(b.scratch, "engine.mod"))
}

// copyRuntime copies Go's JavaScript, which must be that of the same version.
func (b *builder) copyRuntime() error {
	root, err := b.run(b.source, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	content, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return errors.Join(err, Site{"bundled/wasm_exec.js": content}.writeFiles(b.out))
}

func (b *builder) makePictures() error {
	pictures := Site{}
	for _, example := range scripts.Examples() {
		if large, err := os.ReadFile(filepath.Join(b.source, "plots", "gallery", example.Name+".png")); err == nil {
			pictures[picturesName+"/"+example.Name+".jpg"] = thumbnail(large)
		}
	}
	return pictures.writeFiles(b.out)
}

// gatherLicenses joins the terms of all that a site passes on.
func (b *builder) gatherLicenses() error {
	modules, err1 := b.run(b.source, "go", "list", "-deps", "-tags=workbooks", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", workerPackage)
	root, err2 := b.run(b.source, "go", "env", "GOROOT")
	libraries, err3 := b.run(b.scratch, "npm", "ls", "--omit=dev", "--all", "--parseable")
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	parts := append(strings.Split(modules, "\n"), "Go "+root)
	for _, folder := range strings.Split(libraries, "\n") {
		if _, name, found := strings.Cut(filepath.ToSlash(folder), "node_modules/"); found && !strings.Contains(name, "esbuild") {
			parts = append(parts, name+" "+folder)
		}
	}
	slices.Sort(parts)
	text := []byte("The playground contains the software and fonts below.\n" +
		"It is based in part on the work of the FreeType Team (www.freetype.org), used under the FreeType License.\n")
	for _, part := range slices.Compact(parts) {
		name, folder, found := strings.Cut(part, " ")
		for _, pattern := range []string{"LICEN[CS]E*", "COPYING*", "NOTICE*", "PATENTS*", "THIRD_PARTY_LICENSES/*", "licenses/ftl.txt", "font/gofont/ttfs/README"} {
			paths, _ := filepath.Glob(filepath.Join(folder, pattern)) // The patterns are fixed.
			for _, path := range paths {
				if terms, err := os.ReadFile(path); err == nil && found {
					text = fmt.Appendf(text, "\n======== %s: %s\n\n%s", name, filepath.Base(path), terms)
				}
			}
		}
	}
	return Site{licensesName: text}.writeFiles(b.out)
}
