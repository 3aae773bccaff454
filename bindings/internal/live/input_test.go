package live

import (
	"testing"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/plots/web"
)

func TestAKeyThatAScriptHoldsOutlastsTheViewersOtherKeys(t *testing.T) {
	const first, second web.KeySet = 1, 2
	keys := &newInput(new(web.Reads)).Keys
	keys.Set(new(engine.Scope), first, true)
	for _, viewers := range []web.KeySet{0, second, 0, first} {
		keys.hold(viewers, false)
		if !keys.Read(first) {
			t.Fatalf("the viewer's keys %b released it", viewers)
		}
	}
	keys.hold(0, false)
	if keys.Read(first) {
		t.Error("the viewer cannot release it")
	}
}
