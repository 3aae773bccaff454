package bindings

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/grid"
	"github.com/simsh/simsh/engine/grid/pattern"
	"github.com/simsh/simsh/lua/declare"
)

func declarePatterns(w *Workbench, class *declare.Class[*gridModel]) {
	corner := declare.OrNil(cellCoordinate)
	declare.Method4(class, "place", "Adds the live cells of a pattern, given as the text of any file that `load` reads, "+
		"with its top left corner at (x, y). By default that is where the text says, or else (1, 1). The grid keeps its rule.",
		declare.String.Arg("text"), corner.Arg("x").Optional(), corner.Arg("y").Optional(), declare.Caller,
		func(m *gridModel, text string, x, y *int, L *glua.LState) (any, error) {
			return nil, prefixed(w.placePattern(L, m, text, x, y))
		}).Example(`
		local life = sim.grid{ width = 20, height = 20 }
		life:place("bo$2bo$3o!", 5, 5)
		print(life:bounds())`)
	declare.Method1(class, "load", "Replaces the cells with those of a pattern file: RLE, plaintext, Life 1.05 or Life 1.06, gzipped or not. "+
		"The grid takes the file's rule, size and edges, apart from those that the script gave.", declare.String.Arg("path"),
		func(m *gridModel, name string) (any, error) { return nil, w.loadPattern(m, name) })
	withRule := declare.Option("rule", declare.Boolean, "`false` writes the cells alone, whatever the rule.").Default(true)
	declare.Method2(class, "export", "Writes the cells, the rule and the shape as RLE, gzipped if the name ends in `.gz`. "+
		"It refuses a grid that would run differently in Golly.",
		declare.String.Arg("path"), declare.Options(withRule, overwriteOption).Arg("options"),
		func(m *gridModel, name string, given *declare.Given) (any, error) {
			export := m.ExportCells
			if withRule.Of(given) {
				export = m.Export
			}
			return nil, prefixed(w.exportPattern(newDestination(name, given), export))
		}).Example(`
		local highlife = sim.grid{ rule = "B36/S23" }
		highlife:place("2b3o$bo2bo$o3bo$o2bo$3o!")
		highlife:export("replicator.rle")
		local again = sim.grid{}
		again:load("replicator.rle")
		print(again)`)
}

func (w *Workbench) placePattern(L *glua.LState, m *gridModel, text string, x, y *int) error {
	if (x == nil) != (y == nil) {
		return errors.New("give both x and y, or neither")
	}
	p, err := pattern.Parse([]byte(text))
	if err != nil {
		if looksLikeFileName(text) {
			return errors.New("this takes the text of a pattern; to read a file, call load")
		}
		return err
	}
	// Warn of a different rule only if the script has chosen none, since it may then expect the pattern's.
	if p.Rule != "" && !m.chosen.Rule {
		named, err := grid.ParseRule(p.Rule)
		if err != nil {
			return fmt.Errorf("line %d: %w", p.RuleLine, err)
		}
		if own := m.Law().Notation(); (grid.Law{Rule: named.Rule, Neighborhood: named.Neighborhood}).Notation() != own {
			w.warnAt(L, "the pattern is for the rule %s, but the grid keeps its %s; to change that, give sim.grid a rule", p.Rule, own)
		}
	}
	if x == nil {
		return m.Add(p)
	}
	return m.Place(p, *x, *y)
}

func looksLikeFileName(text string) bool {
	return slices.Contains([]string{".rle", ".cells", ".lif", ".life", ".gz", ".txt"}, strings.ToLower(filepath.Ext(text)))
}

func (w *Workbench) loadPattern(m *gridModel, name string) error {
	file, err := w.host.Files().Open(name)
	if err != nil {
		return prefixed(err)
	}
	defer file.Close()
	p, err := pattern.Read(file)
	if err == nil {
		err = m.Load(p, m.chosen)
	}
	if err != nil {
		return declare.Errorf("%s: %v", name, err)
	}
	return nil
}

func (w *Workbench) exportPattern(to destination, export func(io.Writer) error) error {
	extension := strings.ToLower(filepath.Ext(to.name))
	if slices.Contains([]string{".cells", ".lif", ".life", ".mc", ".csv", ".png", ".svg", ".pdf", ".gif"}, extension) {
		return errors.New(`this writes RLE, so end the name in ".rle"; for a picture, call draw():save(name)`)
	}
	_, err := w.save(to, func(file io.Writer) error {
		if extension != ".gz" {
			return export(file)
		}
		packer := gzip.NewWriter(file)
		return errors.Join(export(packer), packer.Close())
	})
	return err
}
