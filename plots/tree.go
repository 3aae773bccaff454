package plots

import (
	"cmp"
	"slices"
)

// node is a figure made ready to draw: a heading over a subplot, or over a grid of nodes.
type node struct {
	title, subtitle string
	subplot         *subplot
	children        []*node
	grid            *grid
}

// prepare checks a figure and gathers its ranges and notes.
func prepare(f *Figure) (root *node, notes []string, err error) {
	root, err = newNode(f, &notes)
	if err != nil {
		return nil, nil, err
	}
	type key struct {
		label string
		rgba  [3]uint8
	}
	explained := map[key]bool{}
	for _, v := range root.subplots() {
		repeats := v.Legend == ""
		for _, i := range v.keys {
			l := v.styles[i]
			k := key{l.Label, [3]uint8{l.rgba.R, l.rgba.G, l.rgba.B}}
			repeats = repeats && explained[k]
			explained[k] = true
		}
		if repeats {
			v.keys = nil
		}
	}
	return root, notes, nil
}

func newNode(f *Figure, notes *[]string) (*node, error) {
	if err := f.Validate(); err != nil {
		return nil, err
	}
	b := &node{title: f.Title, subtitle: f.Subtitle, grid: f.grid}
	own := f.notes
	if f.grid == nil {
		b.subplot = newSubplot(f)
		own = slices.Concat(own, b.subplot.Notes)
	}
	for _, note := range own {
		if !slices.Contains(*notes, note) {
			*notes = append(*notes, note)
		}
	}
	if f.grid == nil {
		return b, nil
	}
	for _, panel := range f.grid.panels {
		child, err := newNode(panel, notes)
		if err != nil {
			return nil, err
		}
		b.children = append(b.children, child)
	}
	if f.grid.shareX {
		b.shareX()
	}
	return b, nil
}

// shareX joins each panel's x axis to that of the one above, if they are of one kind.
func (b *node) shareX() {
	for column := range b.grid.columns {
		var joined []*subplot
		for i := column; i < len(b.children); i += b.grid.columns {
			v := b.children[i].subplot
			if v == nil || len(joined) > 0 && (v.XLog != joined[0].XLog || !slices.Equal(v.Names, joined[0].Names)) {
				joined = nil
			}
			if v == nil {
				continue
			}
			if len(joined) > 0 {
				above := joined[len(joined)-1]
				above.hidesX = true
				v.XLabel = cmp.Or(v.XLabel, above.XLabel)
				v.X.Include(above.X.Low)
				v.X.Include(above.X.High)
				v.X.Sticky = append(v.X.Sticky, above.X.Sticky...)
				if v.XLim == (Limits{}) {
					v.X.Limits = above.X.Limits
				}
			}
			joined = append(joined, v)
			for _, other := range joined {
				other.X = v.X
				other.sharesX = len(joined) > 1
			}
		}
	}
}

func (b *node) subplots() []*subplot {
	if b.subplot != nil {
		return []*subplot{b.subplot}
	}
	var all []*subplot
	for _, child := range b.children {
		all = append(all, child.subplots()...)
	}
	return all
}
