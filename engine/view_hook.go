package engine

// ViewHook is a function that adds to a model's pictures, or hears of its viewer's input. Reset treats it as any other part.
// A checkpoint ignores it.
type ViewHook struct {
	Handle
	fn any
}

// AddViewHook holds a function for whoever shows the model. The engine never calls it.
func (m *Model) AddViewHook(fn any) *ViewHook {
	hook := &ViewHook{fn: fn}
	m.viewHooks.Add(m, hook)
	return hook
}

// ViewHooks lists a model's functions of one type, in the order of adding.
func ViewHooks[F any](m *Model) (found []F) {
	for _, hook := range m.viewHooks.Live() {
		if fn, ok := hook.fn.(F); ok {
			found = append(found, fn)
		}
	}
	return found
}
