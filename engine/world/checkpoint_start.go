package world

import (
	"fmt"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
)

// DescribeStart implements engine.Storable.
func (f flow) DescribeStart(start *checkpoint.Start) {
	w := f.World
	a := &Archive{world: w}
	a.bodies.Items = engine.ScriptParts(&w.bodies)
	a.forces.Items = engine.ScriptParts(&w.forces)
	start.Shared = a
	start.Add("the world", a.exchangeSpace)
	for i, b := range a.bodies.Items {
		start.Add(a.StartLabel(i), b.describeStart)
	}
	counts := map[string]int{}
	for _, force := range a.forces.Items {
		name := forceName(force.def)
		counts[name]++
		start.Add(fmt.Sprint(name, " ", counts[name]), func(r *checkpoint.Record) {
			engine.ExchangeSetting(w.model, r, &force.forceSetting, func(setting **forceSetting) { a.exchangeDef(r, (*setting).def) })
		})
	}
	for i, plane := range engine.ScriptParts(&w.planes) {
		start.Add(fmt.Sprint("plane ", i+1), plane.exchange)
	}
	for i, emitter := range engine.ScriptParts(&w.emitters.roster) {
		start.Add(fmt.Sprint("emitter ", i+1), func(r *checkpoint.Record) { a.exchangeEmitterDef(r, emitter) })
	}
}

// StartLabel names one of the Bodies of a checkpoint.Start.
func (a *Archive) StartLabel(i int) string {
	if name := a.bodies.Items[i].start.traits.Name; name != "" {
		return fmt.Sprintf("body %d (%s)", i+1, name)
	}
	return fmt.Sprint("body ", i+1)
}

func (b *Body) describeStart(r *checkpoint.Record) {
	b.start.exchangeMotion(r)
	b.start.traits.exchange(r)
	if b.angular == nil {
		return
	}
	r.Vec("angular_momentum", &b.angular.start.momentum)
	if rotation := b.angular.start.rotation; rotation != upright().rotation {
		orientation := r.Append("orientation")
		orientation.Number("w", &rotation.W)
		orientation.Vec("v", &rotation.V)
	}
}
