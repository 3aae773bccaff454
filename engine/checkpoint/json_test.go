package checkpoint

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// decode gives a value as encoding/json would.
func decode(text string) any {
	members, items := map[string]any{}, []any{}
	switch s, isString := unquote(text); {
	case isString:
		return s
	case isObject(text):
		for m := range membersOf(text) {
			members[m.name] = decode(m.text)
		}
		return members
	case isList(text):
		for m := range membersOf(text) {
			items = append(items, decode(m.text))
		}
		return items
	case text == "null":
		return nil
	case text == "true", text == "false":
		return text == "true"
	}
	return json.Number(text)
}

func FuzzJSONAgreesWithTheStandardLibrary(f *testing.F) {
	for _, text := range []string{
		`{}`, `1`, `[]`, ``, `{"a":`, `{"a":1}}`, ` { "b" : [ 1e-3 , -0, true,false , null, [], {} ] ,` + "\r\n\t" + `"a":{"":2 } }`,
		`{"\"\\":"\u003c\ud83d\ude00\n\\","ö":{"}":{"{":"]},:\"}"}},"z":1}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var want map[string]any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if !json.Valid(text) || !utf8.Valid(text) || decoder.Decode(&want) != nil || want == nil {
			return
		}
		object := string(bytes.TrimSpace(text))
		if got := decode(object); !reflect.DeepEqual(got, want) {
			t.Errorf("%s was read as %v", text, got)
		}
		r := New()
		for m := range membersOf(object) {
			r.set(m)
		}
		var out strings.Builder
		r.writeJSON(&out)
		written := out.String()
		if !json.Valid([]byte(written)) || !reflect.DeepEqual(decode(written), want) {
			t.Errorf("%s was written as %s", text, written)
		}
	})
}
