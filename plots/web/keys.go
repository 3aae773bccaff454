package web

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// KeyNames are the keys that a script can use. page/controls.js gives the browser's keys these names.
var KeyNames = strings.Fields(`left right up down space enter shift backspace escape
	a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 + - = , . / [ ]`)

// KeySet has a bit for each of KeyNames. In JSON it is a list of names.
type KeySet uint64

// KeyNamed is the set of one key, or the empty set if there is no such key.
func KeyNamed(name string) KeySet {
	if i := slices.Index(KeyNames, name); i >= 0 {
		return 1 << i
	}
	return 0
}

// Names lists the keys in the order of KeyNames.
func (s KeySet) Names() []string {
	names := []string{}
	for i, name := range KeyNames {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// MarshalJSON implements json.Marshaler.
func (s KeySet) MarshalJSON() ([]byte, error) { return json.Marshal(s.Names()) }

// UnmarshalJSON implements json.Unmarshaler.
func (s *KeySet) UnmarshalJSON(text []byte) error {
	var names []string
	if err := json.Unmarshal(text, &names); err != nil {
		return err
	}
	for _, name := range names {
		if KeyNamed(name) == 0 {
			return fmt.Errorf("there is no key %q; the keys are %s", name, strings.Join(KeyNames, " "))
		}
		*s |= KeyNamed(name)
	}
	return nil
}
