package bindings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// param is a declared sim.param. Its values are float64, string, bool or vec.Vec3.
type param struct {
	name, doc        string
	byDefault, value any
	min, max         float64 // both 0 unless it has a range
}

func declareParams(w *Workbench) {
	least := declare.Option("min", declare.Number, "The least value allowed, for a number.")
	most := declare.Option("max", declare.Number, "The greatest value allowed, for a number.")
	doc := declare.Option("doc", declare.String, "What the parameter means.")
	name := declare.String.Where(`a name without spaces or "="`,
		func(name string) bool { return name != "" && !strings.ContainsAny(name, "= \t\n") })
	value := declare.OneOf(declare.Loose(declare.Number), declare.Loose(declare.String), declare.Loose(declare.Boolean),
		declare.Loose(vecType)).
		Described("a finite number, a string, a boolean or a vec")

	declare.Func3(w.namespace("sim"), "param", "A value that `--set name=value` can change. The default fixes its type: "+
		"a number, a string, `true` or `false`, or a vec, which is set as `--set v=1,2`. "+
		"A name can be declared again only with the same default.",
		name.Arg("name"), value.Arg("default"), declare.Options(least, most, doc).Arg("options"),
		func(name string, byDefault any, given *declare.Given) (any, error) {
			check := func(subject string, value any) error {
				x, isNumber := value.(float64)
				switch {
				case !isNumber && (least.In(given) || most.In(given)):
					return declare.Errorf("min and max are for numbers, and %s is not one", name)
				case least.In(given) && x < least.Of(given):
					return declare.Errorf("%s is %s, below its min of %s", subject, lua.FormatNumber(x), lua.FormatNumber(least.Of(given)))
				case most.In(given) && x > most.Of(given):
					return declare.Errorf("%s is %s, above its max of %s", subject, lua.FormatNumber(x), lua.FormatNumber(most.Of(given)))
				}
				return nil
			}
			if err := check("the default of "+name, byDefault); err != nil {
				return nil, err
			}
			p := param{name: name, doc: doc.Of(given), byDefault: byDefault, value: byDefault}
			if least.In(given) && most.In(given) {
				p.min, p.max = least.Of(given), most.Of(given)
			}
			value, err := w.declareParam(p)
			if err != nil {
				return nil, err
			}
			return value, check("--set "+name, value)
		}).Returns("any").Example(`
		local speed = sim.param("speed", 20, { min = 0, doc = "launch speed, m/s" })
		print(speed ^ 2 / 9.8)`)
}

// declareParam gives the parameter's value. Repeating a declaration is harmless, and happens at the prompt and in loops.
func (w *Workbench) declareParam(p param) (_ any, err error) {
	if earlier := w.findParam(p.name); earlier != nil {
		if earlier.byDefault != p.byDefault {
			return nil, declare.Errorf("%s is declared twice, with the defaults %s and %s; give one another name",
				p.name, w.describe(earlier.byDefault), w.describe(p.byDefault))
		}
		return earlier.value, nil
	}
	for _, setting := range w.options.Set { // the last one counts
		if setting.Name == p.name {
			p.value, err = parseLike(p.byDefault, setting.Value)
			if err != nil {
				return nil, declare.Errorf("--set %s must be %v, like its default %s, not %q", p.name, err, w.describe(p.byDefault), setting.Value)
			}
		}
	}
	w.params = append(w.params, p)
	w.warnOfBareSetting(p.name)
	return p.value, nil
}

// warnOfBareSetting notices "simsh orbit.lua dt=0.1", which would otherwise run with the default and say nothing.
func (w *Workbench) warnOfBareSetting(name string) {
	arguments, ok := w.host.Lookup("arg").(*glua.LTable)
	for i := 1; ok && i <= arguments.Len(); i++ {
		if text := glua.LVAsString(arguments.RawGetInt(i)); strings.HasPrefix(text, name+"=") {
			w.warn("the argument %s does not change the parameter %s; write --set %[1]s", text, name)
		}
	}
}

func (w *Workbench) findParam(name string) *param {
	if index := slices.IndexFunc(w.params, func(p param) bool { return p.name == name }); index >= 0 {
		return &w.params[index]
	}
	return nil
}

func (w *Workbench) describe(value any) string { return w.registry.Describe(w.registry.Value(value)) }

// parseLike reads text as a value of the example's type. Its error says what the text should have been.
func parseLike(example any, text string) (any, error) {
	parseFinite := func(text string) (float64, bool) {
		x, ok := lua.ParseNumber(strings.TrimSpace(text))
		return x, ok && finite(x)
	}
	switch example.(type) {
	case float64:
		if x, ok := parseFinite(text); ok {
			return x, nil
		}
		return nil, errors.New("a number")
	case bool:
		if text == "true" || text == "false" {
			return text == "true", nil
		}
		return nil, errors.New("true or false")
	case vec.Vec3:
		var v vec.Vec3
		parts := strings.Split(strings.Trim(strings.TrimPrefix(text, "vec"), "(){} "), ",")
		for axis, part := range parts {
			x, ok := parseFinite(part)
			if !ok || len(parts) < 2 || len(parts) > 3 {
				return nil, errors.New("a vec, written 1,2 or 1,2,3")
			}
			v = v.With(axis, x)
		}
		return v, nil
	}
	return text, nil
}

func (w *Workbench) unusedSettings() error {
	names := xslices.Map(w.params, func(p param) string { return p.name })
	var problems []error
	for _, setting := range w.options.Set {
		if w.findParam(setting.Name) != nil {
			continue
		}
		message := fmt.Sprintf("--set %s had no effect: the script declares no such sim.param", setting.Name)
		if len(names) == 0 {
			message += ", nor any other"
		} else {
			message += declare.Hint(setting.Name, names) + "\nIt declares:"
		}
		for _, p := range w.params {
			message += strings.TrimRight(fmt.Sprintf("\n  %s = %s  %s", p.name, w.describe(p.byDefault), p.doc), " ")
		}
		problems = append(problems, errors.New(message))
	}
	return errors.Join(problems...)
}

func (w *Workbench) sliders() (sliders []web.Slider) {
	for _, p := range w.params {
		if value, isNumber := p.value.(float64); isNumber && p.min < p.max {
			sliders = append(sliders, web.Slider{Name: p.name, Doc: p.doc, Min: p.min, Max: p.max, Default: p.byDefault.(float64), Value: value})
		}
	}
	return sliders
}
