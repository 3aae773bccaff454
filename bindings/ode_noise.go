package bindings

import (
	"errors"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

func declareNoise(odes *declare.Class[odeModel]) *declare.Setting[*glua.LFunction] {
	return declare.Field(odes, "noise", unlessZero(declare.Callback("fun(t: number, s: table): table")),
		"Returns σ for each variable that has noise, which makes it the Itô equation dx = rate·dt + σ·dW. "+
			"Each variable, component or entry has its own W. The integrator is then `euler`, the default, or `milstein`.",
		func(m odeModel) *glua.LFunction {
			if m.noise == nil {
				return nil
			}
			return m.noise.fn.Function()
		},
		func(m odeModel, fn *glua.LFunction) error {
			if m.noise == nil {
				return errors.New("an equation that was made without noise cannot gain any; give sim.ode a noise, which may return {} until it is wanted")
			}
			m.noise.set(fn)
			return nil
		})
}

// readNoise is read for a table that may leave out variables, and may give one number for the whole of a vec or an array.
func (m *equationModel) readNoise(subject string, value glua.LValue, sigma []float64) error {
	return m.readEach(subject, value, func(slot lower.Slot, entry glua.LValue) error {
		size, isNumber := entry.(glua.LNumber)
		if !isNumber && entry != glua.LNil {
			return m.readEntry(subject, slot, entry, sigma)
		}
		if isNumber && slot.Kind == lower.VecSlot {
			m.w.warnOnce("noise gives one number for the vec " + slotName(slot) + ", so it wanders in z as well as in x and y; " +
				"write vec(σ, σ) to keep it in a plane, or vec(σ, σ, σ)")
		}
		for i := range slot.Of(sigma) {
			sigma[slot.First+i] = float64(size)
		}
		return nil
	})
}
