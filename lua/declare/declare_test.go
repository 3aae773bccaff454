package declare_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/quantity"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

type thing struct {
	wrapper any
	gone    bool
	label   string
}

type ball struct {
	*thing
	mass    float64
	mode    int
	partner *ball
}

type fixture struct {
	*declare.Registry
	host *lua.Host
	t    *testing.T
}

func newFixture(t *testing.T) fixture {
	host := lua.New(lua.Options{})
	t.Cleanup(host.Close)
	r := declare.New(host)

	// An heir may be declared before its parent has any members.
	balls := declare.NewClass[*ball](r, "Ball", "A ball. It is round.")
	declare.Inherit(balls, declare.ClassOf[*thing](r), func(b *ball) *thing { return b.thing })
	low, high := declare.Option("min", declare.Number, "Low.").Required(), declare.Option("max", declare.Number, "High.").Default(9)
	bounds := declare.Option("bounds", declare.Options(low, high), "Walls.")
	toy := r.Namespace("toy").Doc("Toys.")
	declare.Func1(toy, "ball", "Makes a ball.", declare.Options(balls, bounds).Arg("options"), func(given *declare.Given) (any, error) {
		b := &ball{thing: &thing{}}
		return declare.Results{b, bounds.In(given), high.Of(bounds.Of(given))}, given.Apply(b)
	}).Returns("Ball").Example("\n\t\tif true then\n\t\t  toy.ball{}\n\t\tend")
	declare.Field(balls, "mass", declare.Positive, "Inertia.", func(b *ball) float64 { return b.mass }, func(b *ball, mass float64) error {
		if mass > 100 {
			return errors.New("too heavy")
		}
		b.mass = mass
		return nil
	}).Unit("kg").Default(1)
	declare.Stored(balls, "mode", declare.Enum[int]("bounce", "wrap"), "At a wall.", func(b *ball) *int { return &b.mode })
	declare.Stored(balls, "partner", declare.TypeOf(balls), "Another.", func(b *ball) **ball { return &b.partner }).FieldOnly()

	things := declare.NewClass[*thing](r, "Thing", "Anything.").
		Identity(func(t *thing) *any { return &t.wrapper }).Alive(func(t *thing) bool { return !t.gone })
	declare.Stored(things, "label", declare.String, "A name.", func(t *thing) *string { return &t.label })
	declare.Getter(things, "alive", declare.Boolean, "Not removed.", func(t *thing) bool { return !t.gone }).EvenRemoved()
	declare.Action0(things, "remove", "Removes it.", func(t *thing) { t.gone = true }).EvenRemoved()
	declare.Query0(things, "itself", "The same.", func(t *thing) *thing { return t }).Returns("Thing")

	first := declare.Option("a", declare.TypeOf(things), "One end.").Positional().Required()
	rest := declare.Option("weights", declare.ListOf(declare.Count), "The others.").Gathers()
	declare.Func1(r.Namespace("toy.deep"), "tie", "Ties.",
		declare.Options(first, rest).Arg("options"), func(given *declare.Given) (any, error) {
			return declare.Record{{Name: "a", Value: first.Of(given)}, {Name: "weights", Value: declare.List(rest.Of(given))}}, nil
		})
	declare.Func0(toy, "fail", "Fails.", func() (any, error) { return nil, declare.Errorf("no %s", "luck") })
	r.Topic("Games", "catch", "Throw it back.")
	r.Install()
	f := fixture{r, host, t}
	f.eval(`b = toy.ball{ label = "red" }; gone = toy.ball(); gone:remove(); list = { b }`)
	return f
}

// eval is the values of an entry as the prompt shows them, or its error.
func (f fixture) eval(entry string) string {
	values, err := f.host.Eval(f.t.Context(), entry)
	if err != nil {
		return "error: " + err.Error()
	}
	var texts []string
	for _, value := range values {
		texts = append(texts, f.Format(f.host.State(), value))
	}
	return strings.Join(texts, " ")
}

func TestValues(t *testing.T) {
	for entry, want := range map[string]string{
		`b.mass, b.label, b.mode, b.partner`:       `1 "red" "bounce" nil`,
		`toy.ball{ mode = "wrap", mass = 2 }.mode`: `"wrap"`,
		`toy.ball()`: `Ball false 9`,
		`toy.ball{ bounds = { min = 0, max = 2 } }`:                       `Ball true 2`,
		`b.partner = b; return ({ [b] = 1 })[b.partner]`:                  `1`,
		`rawequal(b:itself(), b)`:                                         `true`,
		`gone:remove(); return gone.alive, gone`:                          `false Ball (removed)`,
		`toy.deep.tie{ b, 2, 3 }`:                                         `{ a = Ball, weights = { 2, 3 } }`,
		`toy.deep.tie{ a = b }`:                                           `{ a = Ball, weights = {} }`,
		`toy.deep.tie`:                                                    `function toy.deep.tie{ a, weights... }`,
		`t = {} for k, v in pairs(b) do t[k] = v end return t`:            `{ mass = 1, mode = "bounce", label = "red", alive = true }`,
		`t = { ["a b"] = 1 }; t.t = t; return t`:                          `{ ["a b"] = 1, t = <cycle> }`,
		`setmetatable({}, { __tostring = function() return "mine" end })`: `mine`,
	} {
		if got := newFixture(t).eval(entry); got != want {
			t.Errorf("%s\n got %s\nwant %s", entry, got, want)
		}
	}
}

func TestLongTablesAreCut(t *testing.T) {
	f := newFixture(t)
	if got := f.eval(`t = {} for i = 1, 1000 do t[i] = i end return t`); !strings.Contains(got, "40, … 960 more") {
		t.Error(got)
	}
	if got := f.eval(`t = {} for _ = 1, 50 do u = {} for i = 1, 40 do u[i] = t end t = u end return t`); len(got) > 20_000 {
		t.Errorf("printed %d bytes", len(got))
	}
}

func TestRefusals(t *testing.T) {
	f := newFixture(t)
	for entry, want := range map[string]string{
		`toy.ball{ mas = 1 }`:                       `toy.ball: there is no option "mas"; did you mean "mass"?`,
		`toy.ball{ partner = b }`:                   `choose from mass, mode, label, bounds`,
		`toy.ball{ mass = -1 }`:                     `toy.ball: mass must be a positive number, not -1`,
		`toy.ball{ mass = 1 / 0 }`:                  `not inf`,
		`toy.ball{ mass = 101 }`:                    `toy.ball: mass: too heavy`,
		`toy.ball{ mode = "warp" }`:                 `mode cannot be "warp"; did you mean "wrap"?`,
		`toy.ball{ bounds = {} }`:                   `toy.ball: bounds.min is missing; it must be a finite number`,
		`toy.ball{ bounds = { min = 0, mxa = 1 } }`: `toy.ball: bounds: there is no option "mxa"; did you mean "max"?`,
		`toy.ball{ 5 }`:                             `toy.ball: 5 has no name`,
		`b.label = toy`:                             `not the namespace toy`,
		`toy.ball(5)`:                               `options must be a table of options in { }, not 5`,
		`toy.ball({}, 1)`:                           `too many arguments`,
		`toy:ball{}`:                                `with a dot, not a colon`,
		`toy.deep.tie{ b, 1, 0.5 }`:                 `weights[2] must be a whole number that is 1 or more, not 0.5`,
		`toy.deep.tie{ b, a = b }`:                  `a is given twice`,
		`toy.deep.tie{ gone }`:                      `a is a Ball that was removed`,
		`toy.deep.tie()`:                            `a is missing; it must be a Thing`,
		`toy.fail()`:                                `toy.fail: no luck`,
		`toy.bal`:                                   `did you mean "ball"?`,
		`b.lable = "x"`:                             `Ball has no field "lable"; did you mean "label"?`,
		`b.mass = "2"`:                              `Ball.mass must be in kg or a unit like it, not "2": a pure number is not a mass (kg)`,
		`b.alive = false`:                           `Ball.alive is read-only`,
		`b.remove = 1`:                              `is a method`,
		`b.remove()`:                                `with a colon`,
		`gone.mass`:                                 `removed`,
		`gone.mass = 2`:                             `removed`,
		`gone:itself()`:                             `removed`,
	} {
		if got := f.eval(entry); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", entry, got, want)
		}
	}
}

func TestCompletion(t *testing.T) {
	f := newFixture(t)
	f.eval(`local trap = setmetatable({ safe = 1 }, { __index = function() sprung = true end })`)
	for text, want := range map[string]string{
		`x = to`:                              "tonumber tostring toy",
		`tra`:                                 "trap",
		`whi`:                                 "while",
		`toy.deep.`:                           "tie",
		`print(b.m`:                           "mass mode",
		`b:`:                                  "itself remove",
		`list[1].partner.la`:                  "label",
		`toy.ball{}:re`:                       "remove",
		`unset:itself().al`:                   "alive",
		`toy.ball{ m`:                         "mass mode",
		`toy.ball({ mass = math.max(1, 2), m`: "mode",
		"toy.ball{ label = \"{,\", -- (\n bo": "bounds",
		`toy.ball{ bounds = { m`:              "max min",
		`toy.ball{ bounds = { min = 1 }, la`:  "label",
		`toy.ball{ mass = mat`:                "math",
		`toy.ball{ mode = "`:                  "bounce wrap",
		`b.mode = 'w`:                         "wrap",
		`toy.deep.tie{ go`:                    "gone",
		`"x" .. tos`:                          "tostring",
		`trap.`:                               "safe",
		`trap.other.`:                         "",
		`print("to`:                           "",
		`-- to`:                               "",
		`1.`:                                  "",
		`)}] toy.f`:                           "fail",

		"local fresh = toy.ball{ mass = 2 }\nfresh.m":   "mass mode",
		"local fresh = toy.ball{}\nprint(fre":           "fresh",
		"f(function() local it = b.partner; it:":        "itself remove",
		"local sum = toy.ball{} + 1\nsum.m":             "",
		"local first, second = toy.ball{}, 1\nsecond.m": "",
	} {
		prefix, candidates := f.Complete(text)
		if got := strings.Join(candidates, " "); got != want || !strings.HasSuffix(text, prefix) {
			t.Errorf("%s gave %q after %q; want %q", text, got, prefix, want)
		}
		for cut := range text { // no unfinished text may panic
			f.Complete(text[:cut])
			f.Complete(text[cut:])
		}
	}
	if got := f.eval("sprung"); got != "nil" {
		t.Error("completion ran script code")
	}
}

func TestPageAtFindsTheHelpOnTheLastName(t *testing.T) {
	f := newFixture(t)
	for text, want := range map[string]string{
		`x = toy`:                        "toy",
		`x = toy.ball`:                   "toy.ball",
		`toy.ball{ label = "a", mass`:    "mass",
		"local it = toy.ball{}\nit":      "Ball",
		"local it = toy.ball{}\nit.mass": "Ball.mass",
		`toy.ball{}:remove`:              "Thing:remove",
		`-- toy.ball`:                    "",
		`print("toy`:                     "",
		`unknown`:                        "",
		``:                               "",
	} {
		if page, found := f.PageAt(text); page.Name != want || found != (want != "") {
			t.Errorf("%s gave %q; want %q", text, page.Name, want)
		}
	}
}

func TestHelp(t *testing.T) {
	f := newFixture(t)
	for name, want := range map[string]string{
		"":            "Games  catch",
		"toy":         "toy.deep",
		"toy.ball":    "Inertia. (a positive number, in kg; default 1)",
		"Ball":        ":remove()",
		"Ball:remove": "Removes it.",
		"b.mass":      "Ball.mass",
		"tie":         "may be given without its name",
		"bounds":      "an option of toy.ball",
		"catch":       "Throw it back.",
	} {
		if got, err := f.Help(name); err != nil || !strings.Contains(got, want) {
			t.Errorf("help(%q) is %s, %v; want %q in it", name, got, err, want)
		}
	}
	if _, err := f.Help("cacth"); err == nil || !strings.Contains(err.Error(), `"catch"`) {
		t.Error(err)
	}
	if _, err := f.Help("inertia"); err == nil || !strings.Contains(err.Error(), "mentions it: Ball.mass, toy.ball") {
		t.Error(err)
	}
	if got, _ := f.HelpOn(glua.LNumber(2)); !strings.Contains(got, "number: 2") {
		t.Error(got)
	}
	if want := []declare.Named[string]{{"toy.ball", "if true then\n  toy.ball{}\nend"}}; !slices.Equal(f.Examples(), want) {
		t.Error(f.Examples())
	}
}

func TestStubsAndReference(t *testing.T) {
	f := newFixture(t)
	for text, wants := range map[string][]string{
		f.Stubs(): {"---@class Ball: Thing\n", "---@param options? toy.ball.options\n---@return Ball\nfunction toy.ball(options) end",
			"---@field bounds? toy.ball.options.bounds #", "---@field min number #", `---@field mode "bounce"|"wrap" #`, "---@field [1]? Thing #"},
		f.Reference(): {"### `toy.ball{ … } → Ball`", "| `bounds.max` | High. (a finite number; default `9`) |", "## Games"},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in\n%s", want, text)
			}
		}
	}
}

func TestStubsLetAQuantityStandForANumber(t *testing.T) {
	host := lua.New(lua.Options{})
	defer host.Close()
	r := declare.New(host)
	declare.NewClass[quantity.Quantity](r, "Quantity", "A number with a unit.")
	if stubs := r.Stubs(); !strings.Contains(stubs, "---@class Quantity: number\n") {
		t.Errorf("Quantity is no kind of number in\n%s", stubs)
	}
}

type state struct {
	values []float64
	limit  *float64
}

func TestKeysItemsAndDisplay(t *testing.T) {
	host := lua.New(lua.Options{})
	t.Cleanup(host.Close)
	r, names := declare.New(host), []string{"theta", "omega"}
	store := func(s *state, i int, value glua.LValue) error {
		x, err := declare.Number.Convert(r, names[i], value)
		if err == nil {
			s.values[i] = x
		}
		return err
	}
	shown := errors.New("shown")
	class := declare.NewClass[*state](r, "State", "Variables.").
		Length(func(s *state) int { return len(s.values) }).
		Items(func(s *state, i int) any { return s.values[i] }, store).
		Keys(func(*state) []string { return names },
			func(s *state, name string) (any, bool) {
				i := slices.Index(names, name)
				return s.values[max(i, 0)], i >= 0
			},
			func(s *state, name string, value glua.LValue) error {
				return store(s, slices.Index(names, name), value)
			}).
		Display(func(*state) error { return shown })
	declare.Stored(class, "limit", declare.OrNil(declare.Fraction), "A cap.", func(s *state) **float64 { return &s.limit })
	r.Namespace("").Constant("s", &state{values: []float64{1, 2}}, "The state.")
	r.Install()

	f := fixture{r, host, t}
	for _, step := range [][2]string{
		{`s.theta = 3; s[2] = 4; return s[1], s.omega, #s`, `3 4 2`},
		{`s.limit = 0.5; was = s.limit; s.limit = nil; return was, s.limit`, `0.5 nil`},
		{`s.limit = 2`, `error: stdin:1: State.limit must be a number from 0 to 1, not 2`},
		{`s.omega = "x"`, `error: stdin:1: omega must be a finite number, not "x"`},
		{`s.thetta = 1`, `error: stdin:1: State has no field "thetta"; did you mean "theta"?`},
		{`s[3] = 1`, `error: stdin:1: index 3 is out of range: this State runs from 1 to 2`},
	} {
		if got := f.eval(step[0]); got != step[1] {
			t.Errorf("%s\n got %s\nwant %s", step[0], got, step[1])
		}
	}
	if show := r.Displayer(host.Lookup("s")); show == nil || !errors.Is(show(), shown) || r.Displayer(glua.LTrue) != nil {
		t.Error("the wrong values display themselves")
	}
}
