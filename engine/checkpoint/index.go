package checkpoint

// Index refers to things by their place in a list, counted from 1, with 0 for nil.
type Index[T any] struct {
	Items  []*T
	places map[*T]int
}

// Place is the place of an item, or 0.
func (x *Index[T]) Place(item *T) int {
	if x.places == nil {
		x.places = make(map[*T]int, len(x.Items))
	}
	for i := len(x.places); i < len(x.Items); i++ {
		x.places[x.Items[i]] = i + 1
	}
	return x.places[item]
}

// Refer exchanges a reference. What is not in the list is saved as nil.
func (x *Index[T]) Refer(r *Record, name string, item **T) {
	if !r.restoring {
		r.Count(name, new(x.Place(*item)))
		return
	}
	var place int
	r.Count(name, &place)
	r.Require(place <= len(x.Items), name)
	*item = nil
	if place > 0 && place <= len(x.Items) {
		*item = x.Items[place-1]
	}
}
