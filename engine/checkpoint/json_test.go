package checkpoint

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"
)

// plain gives a form as encoding/json would decode it.
func plain(form any) any {
	switch form := form.(type) {
	case objectText:
		return plain(parseObject([]byte(form)))
	case *object:
		members := map[string]any{}
		for _, m := range form.members {
			members[m.name] = plain(m.form)
		}
		return members
	case []any:
		items := []any{}
		for _, item := range form {
			items = append(items, plain(item))
		}
		return items
	}
	return form
}

func FuzzJSONAgreesWithTheStandardLibrary(f *testing.F) {
	for _, text := range []string{
		`{}`, `1`, `[]`, ``, `{"a":`, `{"a":1}}`, ` { "b" : [ 1e-3 , -0, true,false , null, [], {} ] ,` + "\r\n\t" + `"a":{"":2 } }`,
		`{"\"\\":"\u003c\ud83d\ude00\n\\","ö":{"}":{"{":"]},:\"}"}},"z":1}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		parsed := parseObject(text)
		var want map[string]any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if !json.Valid(text) || !utf8.Valid(text) || decoder.Decode(&want) != nil || want == nil {
			return
		}
		if got := plain(parsed); !reflect.DeepEqual(got, want) {
			t.Errorf("%s was read as %v", text, got)
		}
		written := appendForm(nil, parsed)
		if len(parsed.members) == len(want) && !reflect.DeepEqual(plain(parseObject(written)), want) { // No name is repeated.
			t.Errorf("%s was written as %s", text, written)
		}
	})
}
