package bindings

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// param is a declared sim.param or sim.control. Its values are float64, string, bool or vec.Vec3.
type param struct {
	name, doc        string
	byDefault, value any
	min, max         float64 // infinite if not given
	choices          []any
	// control is nil for a sim.param. Otherwise value is only the start.
	control *control
}

var (
	paramName = declare.String.Where(`a name without spaces or "="`,
		func(name string) bool { return name != "" && !strings.ContainsAny(name, "= \t\n") })
	paramValue = declare.OneOf(declare.Loose(declare.Number), declare.Loose(declare.String), declare.Loose(declare.Boolean),
		declare.Loose(vecType)).Described("a finite number, a string, a boolean or a vec")

	paramMin     = declare.Option("min", declare.Number, "The least value allowed, for a number.")
	paramMax     = declare.Option("max", declare.Number, "The greatest value allowed, for a number.")
	paramChoices = declare.Option("choices", declare.ListOf(declare.OneOf(declare.Loose(declare.Number), declare.Loose(declare.String))),
		"The only values allowed: some numbers, or some strings.")
	paramDoc     = declare.Option("doc", declare.String, "What it means.")
	paramOptions = declare.Options(paramMin, paramMax, paramChoices, paramDoc).Arg("options")
)

func declareParams(w *Workbench) {
	declare.Func3(w.namespace("sim"), "param", "A value that `--set name=value` can change. The default fixes its type: "+
		"a number, a string, `true` or `false`, or a vec, which is set as `--set v=1,2`. "+
		"A name can be declared again only with the same default. On the live page a range gives it a slider, choices a menu, "+
		"and a boolean a switch, each of which starts the script again.",
		paramName.Arg("name"), paramValue.Arg("default"), paramOptions,
		func(name string, byDefault any, given *declare.Given) (any, error) {
			p, err := w.declareParam(newParam(name, byDefault, given), false)
			if err != nil {
				return nil, err
			}
			return p.value, nil
		}).Returns("any").Example(`
		local speed = sim.param("speed", 20, { min = 0, doc = "launch speed, m/s" })
		print(speed ^ 2 / 9.8)`)
}

func newParam(name string, byDefault any, given *declare.Given) *param {
	p := &param{
		name: name, doc: paramDoc.Of(given), byDefault: byDefault, value: byDefault,
		min: math.Inf(-1), max: math.Inf(1), choices: paramChoices.Of(given),
	}
	if paramMin.In(given) {
		p.min = paramMin.Of(given)
	}
	if paramMax.In(given) {
		p.max = paramMax.Of(given)
	}
	if paramChoices.In(given) && p.choices == nil {
		p.choices = []any{}
	}
	return p
}

// checkParam refuses a value, which subject names, that is out of range or not among the choices.
func (w *Workbench) checkParam(p *param, subject string, value any) error {
	x, isNumber := value.(float64)
	beyond := func(side string, limit float64) error {
		given, allowed := lua.FormatNumber(x), lua.FormatNumber(limit)
		if given == allowed { // They differ only past the digits that print shows.
			given, allowed = settingOf(x), settingOf(limit)
		}
		return fmt.Errorf("%s is %s, %s of %s", subject, given, side, allowed)
	}
	switch {
	case !isNumber && (finite(p.min) || finite(p.max)):
		return fmt.Errorf("min and max are for numbers, and %s is not one", p.name)
	case isNumber && x < p.min:
		return beyond("below its min", p.min)
	case isNumber && x > p.max:
		return beyond("above its max", p.max)
	case p.choices != nil && !slices.Contains(p.choices, value):
		return fmt.Errorf("%s is %s, which is not among its choices: {%s}", subject, w.describe(value),
			strings.Join(xslices.Map(p.choices, w.describe), ", "))
	}
	return nil
}

// checkDeclaration refuses a default or a choice that the parameter could not have.
func (w *Workbench) checkDeclaration(p *param) error {
	for _, choice := range p.choices {
		if reflect.TypeOf(choice) != reflect.TypeOf(p.byDefault) {
			return fmt.Errorf("the choice %s is not of the same type as the default of %s, %s", w.describe(choice), p.name, w.describe(p.byDefault))
		}
		if err := w.checkParam(p, "a choice of "+p.name, choice); err != nil {
			return err
		}
	}
	return w.checkParam(p, "the default of "+p.name, p.byDefault)
}

// declareParam gives the parameter with its value. Repeating a declaration is harmless, and happens at the prompt and in loops.
func (w *Workbench) declareParam(p *param, isControl bool) (*param, error) {
	if err := w.checkDeclaration(p); err != nil {
		return nil, prefixed(err)
	}
	if isControl {
		p.control = &control{param: p, value: p.value}
	}
	if w.checks.marking.hidesParam(p.name) {
		return p, nil
	}
	if earlier := w.findParam(p.name); earlier != nil {
		switch {
		case earlier.byDefault != p.byDefault:
			return nil, declare.Errorf("%s is declared twice, with the defaults %s and %s; give one another name",
				p.name, w.describe(earlier.byDefault), w.describe(p.byDefault))
		case isControl != (earlier.control != nil):
			return nil, declare.Errorf("%s is declared by both sim.param and sim.control; give one another name", p.name)
		}
		return earlier, prefixed(w.checkParam(p, "--set "+p.name, earlier.value))
	}
	if err := w.applySettings(p); err != nil {
		return nil, prefixed(err)
	}
	if isControl {
		p.control.value = p.value
	}
	w.params = append(w.params, p)
	w.warnOfBareSetting(p.name)
	if w.live.IsOpen() && len(w.params) <= maxInputs {
		w.live.Page.ShowInputs(w.inputs())
	}
	return p, nil
}

// applySettings gives a parameter the value chosen on the page if that still applies, or else the last that --set gives.
func (w *Workbench) applySettings(p *param) (err error) {
	if moved, found := w.options.Moved[p.name]; found {
		value, err := parseLike(p.byDefault, moved.Value)
		if err == nil && settingOf(p.byDefault) == moved.Default && w.checkParam(p, "", value) == nil {
			p.value = value
			return nil
		}
	}
	for _, setting := range w.options.Set {
		if setting.Name == p.name {
			p.value, err = parseLike(p.byDefault, setting.Value)
			if err != nil {
				return fmt.Errorf("--set %s must be %w, like its default %s, not %q", p.name, err, w.describe(p.byDefault), setting.Value)
			}
		}
	}
	return w.checkParam(p, "--set "+p.name, p.value)
}

// settingOf is a value as --set takes it, to the last bit.
func settingOf(value any) string {
	if v, isVec := value.(vec.Vec3); isVec {
		return fmt.Sprintf("%v,%v,%v", v.X, v.Y, v.Z)
	}
	return fmt.Sprint(value)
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
	return xslices.Find(w.params, func(p *param) bool { return p.name == name })
}

// Param is the value of a sim.param, or nil if the script has not declared it.
func (w *Workbench) Param(name string) any {
	if declared := w.findParam(name); declared != nil {
		return declared.value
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
	if w.checks.marking.isMarkingStudent() {
		return nil // The solution's run has tried the settings, and the message would show the check's parameters.
	}
	names := xslices.Map(w.params, func(p *param) string { return p.name })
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
