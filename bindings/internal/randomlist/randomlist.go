// Package randomlist chooses from a script's lists and shuffles them, for the interpreter and for compiled rules alike.
package randomlist

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/variate"
)

// List is a script's values in order. One of its fields is set.
type List struct {
	Table *glua.LTable
	Array []float64
	Items []glua.LValue
}

// Len is the number of values.
func (l List) Len() int {
	if l.Table != nil {
		return l.Table.Len()
	}
	return len(l.Array) + len(l.Items)
}

// at counts from 0.
func (l List) at(i int) (value glua.LValue, err error) {
	switch {
	case l.Table != nil:
		value = l.Table.RawGet(glua.LNumber(i + 1))
	case l.Array != nil:
		value = glua.LNumber(l.Array[i])
	default:
		value = l.Items[i]
	}
	if value == glua.LNil {
		err = fmt.Errorf("a list of %d has nil at [%d]; close the gap, as table.remove does", l.Len(), i+1)
	}
	return value, err
}

var errEmpty = errors.New("the list is empty, so there is nothing to choose; test #list > 0 first")

// Choose is one of the values.
func (l List) Choose(stream *rand.PCG) (glua.LValue, error) {
	if l.Len() == 0 {
		return nil, errEmpty
	}
	return l.at(rand.New(stream).IntN(l.Len()))
}

// ChooseWeighted is one of the values, with a chance in proportion to its weight.
func (l List) ChooseWeighted(stream *rand.PCG, weights List) (glua.LValue, error) {
	const usualLength = 16 // up to which nothing is allocated
	count := l.Len()
	if count == 0 {
		return nil, errEmpty
	}
	if weights.Len() != count {
		return nil, fmt.Errorf("the list has the length %d, and the weights %d; give one weight for each item", count, weights.Len())
	}
	numbers := make([]float64, 0, usualLength)
	total := 0.0
	for i := range count {
		value, err := weights.at(i)
		if err != nil {
			return nil, err
		}
		weight, isNumber := value.(glua.LNumber)
		if !isNumber {
			return nil, fmt.Errorf("weights[%d] must be a number, not a %v", i+1, value.Type())
		}
		if !(weight >= 0) {
			return nil, fmt.Errorf("weights[%d] must be 0 or more, not %.14g", i+1, float64(weight))
		}
		numbers = append(numbers, float64(weight))
		total += float64(weight)
	}
	if total == 0 || math.IsInf(total, 0) {
		return nil, fmt.Errorf("the weights add up to %g; they must have a finite sum above 0", total)
	}
	return l.at(variate.Weighted(stream, numbers, total))
}

// Shuffled is a new table of the values in a random order.
func (l List) Shuffled(stream *rand.PCG, L *glua.LState) (*glua.LTable, error) {
	order := rand.New(stream).Perm(l.Len())
	shuffled := L.CreateTable(len(order), 0)
	for place, i := range order {
		value, err := l.at(i)
		if err != nil {
			return nil, err
		}
		shuffled.RawSet(glua.LNumber(place+1), value)
	}
	return shuffled, nil
}

// Of converts a table or an Array. It refuses a table that has only named entries.
func Of(value glua.LValue) (_ List, ok bool) {
	switch value := value.(type) {
	case *glua.LTable:
		if value.Len() > 0 {
			return List{Table: value}, true
		}
		key, _ := value.Next(glua.LNil)
		return List{Table: value}, key == glua.LNil
	case *glua.LUserData:
		array, ok := value.Value.([]float64)
		return List{Array: array}, ok
	}
	return List{}, false
}
