package compatibility

import (
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings"
)

// The standard library and the result of stats have no declarations, so their names are read from the running host.
const printGlobals = `
for name, value in pairs(_G) do
  print("_G." .. name .. ": exists")
  if type(value) == "table" and value ~= _G and not getmetatable(value) then
    for member in pairs(value) do print(name .. "." .. member .. ": exists") end
  end
end
for name in pairs(sim.world{}:stats()) do print("World:stats: result 1 has " .. name) end`

func listLua(t *testing.T) []string {
	var globals strings.Builder
	var options bindings.Options
	options.Stdout = &globals
	workbench := bindings.New(options)
	defer workbench.Host().Close()
	_, err := workbench.Host().Eval(t.Context(), printGlobals)
	must(t, err)
	return append(workbench.Listing(), strings.Split(strings.TrimSpace(globals.String()), "\n")...)
}
