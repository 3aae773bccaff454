package luadata

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/internal/quantity"
)

// DescribeStart lists the starting data of a model and its bodies, so that a restore can tell what the script has changed.
func DescribeStart(m *engine.Model, start *checkpoint.Start) {
	OfModel(m).describeStart(start, "data")
	if archive, isWorld := start.Shared.(*world.Archive); isWorld {
		for i, b := range archive.Bodies() {
			if b.Data() != nil {
				OfBody(b).describeStart(start, archive.StartLabel(i)+"'s data")
			}
		}
	}
}

// describeStart adds the values nearest the root, where a script keeps its settings.
func (d *Data) describeStart(start *checkpoint.Start, label string) {
	const maxEntries = 1000
	left := maxEntries
	labels := map[*glua.LTable]string{d.startRoot: label}
	for _, saved := range d.start {
		entries := saved.entries[:min(left, len(saved.entries))]
		left -= len(entries)
		for _, entry := range entries {
			label, found := entryLabel(labels[saved.table], entry[0])
			if !found {
				continue
			}
			if inner, isTable := entry[1].(*glua.LTable); !isTable {
				start.Add(label, func(r *checkpoint.Record) { describeValue(r, entry[1]) })
			} else if labels[inner] == "" {
				labels[inner] = label
			}
		}
	}
}

// entryLabel finds no label for a key, such as a table, that has no lasting name.
func entryLabel(table string, key glua.LValue) (label string, found bool) {
	if key.Type() == glua.LTString {
		return table + "." + key.String(), table != ""
	}
	return fmt.Sprintf("%s[%v]", table, key), table != "" && key.Type() == glua.LTNumber
}

func describeValue(r *checkpoint.Record, value glua.LValue) {
	switch value := value.(type) {
	case glua.LBool:
		r.Bool("", new(bool(value)))
	case glua.LNumber:
		r.Number("", new(float64(value)))
	case glua.LString:
		r.Text("", new(string(value)))
	case *glua.LUserData:
		if v, isVec := value.Value.(vec.Vec3); isVec {
			r.Vec("", &v)
		} else if q, isQuantity := value.Value.(quantity.Quantity); isQuantity {
			r.Text("", new(q.String()))
		}
	}
}
