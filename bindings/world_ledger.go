package bindings

import (
	"fmt"
	"strings"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// ledgerLines are the ledger's entries, in order.
var ledgerLines = []struct {
	name, doc string
	of        func(world.Ledger) float64
}{
	{"forces", "The work of drag, damping, thrust, motors, conveyors, driven bodies and forces with no potential.", func(l world.Ledger) float64 { return l.Forces }},
	{"impacts", "The energy gained or lost in impacts.", func(l world.Ledger) float64 { return l.Impacts }},
	{"friction", "The work of friction.", func(l world.Ledger) float64 { return l.Friction }},
	{"script", "The change made by setting values, and by adding and removing bodies and forces.",
		func(l world.Ledger) float64 { return l.Script }},
	{"integrator", "The rest, which is numerical error.", func(l world.Ledger) float64 { return l.Integrator }},
	{"total", "The whole change.", func(l world.Ledger) float64 { return l.Total }},
}

func ledgerTable(l world.Ledger) *table.Table {
	causes, changes := table.Column{Name: "cause"}, table.Column{Name: "energy (J)"}
	for _, line := range ledgerLines {
		causes.Text = append(causes.Text, line.name)
		changes.Numbers = append(changes.Numbers, line.of(l))
	}
	return &table.Table{Columns: []table.Column{causes, changes}}
}

func describeLedger(l world.Ledger) string {
	if len(l.Work) == 0 {
		return ledgerTable(l).String()
	}
	shares := xslices.Map(l.Work, func(w world.Work) string { return fmt.Sprintf("%s %.6g J", w.Name, w.Energy) })
	return ledgerTable(l).String() + "\nforces: " + strings.Join(shares, ", ")
}

func declareLedger(w *Workbench) {
	class := declare.NewClass[world.Ledger](w.registry, "Ledger", "The change of a world's energy since the start of the run, by cause.").
		Print(describeLedger)
	for _, line := range ledgerLines {
		declare.Getter(class, line.name, declare.Number, line.doc, line.of).Unit("J")
	}
	byName := declare.Loose(declare.NamedOf(declare.Number))
	declare.Getter(class, "work", byName, "`forces`, split by the forces' names. The work of driven bodies is under `motion`, and that of conveyors under `surface_velocity`. "+
		"A force with a potential is not listed, since the energy already includes it.",
		func(l world.Ledger) any {
			work := declare.Record{}
			for _, named := range l.Work {
				work = append(work, declare.Named[any]{Name: named.Name, Value: named.Energy})
			}
			return work
		}).Unit("J")
	declare.Query0(class, "table", "The ledger as a table.", ledgerTable).Returns("Table")
	declare.Method0(w.worldClass(), "ledger", "Where the energy has gone since the start of the run.",
		func(m *world.World) (any, error) { return m.Ledger() }).Returns("Ledger").Example(`
		local world = sim.world{ gravity = vec(0, -9.8), integrator = "euler" }
		world:plane{ restitution = 0.8 }
		world:body{ pos = vec(0, 2) }
		world:drag{ linear = 0.1 }
		world:run(2)
		print(world:ledger())`)
}

func declareLedgerPlot(w *Workbench) {
	declare.Method1(declare.ClassOf[world.Ledger](w.registry), "plot", "A figure with a bar for each cause.",
		declare.Options(declare.ClassOf[*plots.Figure](w.registry)).Arg("options"),
		func(l world.Ledger, given *declare.Given) (any, error) {
			f := plots.New(plots.Options{
				Title: "Where the energy went", YLabel: "change of energy (J)",
				Subtitle: fmt.Sprintf("%.6g J in all, of which %.2g J is numerical error", l.Total, l.Integrator),
			})
			columns := ledgerTable(l).Columns
			if err := f.NamedBars(columns[0].Text, columns[1].Numbers, plots.Style{}); err != nil {
				return nil, err
			}
			return f, given.Apply(f)
		}).Returns("Figure").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{ restitution = 0.8 }
		world:body{ pos = vec(0, 2) }
		world:drag{ linear = 0.1 }
		world:run(2)
		world:ledger():plot():save("ledger.png")`)
}
