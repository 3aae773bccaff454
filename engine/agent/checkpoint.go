package agent

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/world"
)

// These are a rule's and a flock's settings as an engine.Stored.
type (
	storedRule  struct{ *Rule }
	storedFlock struct{ *Flock }
)

func (s storedRule) Stores(setting any) bool { return setting == &s.on }

func (s storedRule) Exchange(r *checkpoint.Record) {
	engine.ExchangeSetting(s.world.Core(), r, &s.on, func(on **world.Selection) {
		*on = new(**on)
		r.Shared.(*world.Archive).ExchangeSelection(r, *on)
	})
}

func (s storedFlock) Stores(setting any) bool {
	return setting == &s.def || storedRule{s.rule}.Stores(setting)
}

func (s storedFlock) Exchange(r *checkpoint.Record) {
	storedRule{s.rule}.Exchange(r)
	engine.ExchangeSetting(s.rule.world.Core(), r, &s.def, func(setting **FlockDef) {
		def := **setting
		r.Shared.(*world.Archive).ExchangeSelection(r, &def.On)
		r.Number("radius", &def.Radius)
		r.Number("cohesion", &def.Cohesion)
		r.Number("alignment", &def.Alignment)
		r.Number("separation", &def.Separation)
		r.Number("personal", &def.Personal)
		r.Number("speed", &def.Speed)
		r.Require(def.check() == nil, "settings")
		*setting = &def
	})
}
