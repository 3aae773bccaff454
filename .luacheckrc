std = "lua51"
max_line_length = 120

local settable = { read_only = false, other_fields = true }

-- What simsh adds to Lua 5.1. The language server checks the fields of these.
read_globals = {
  "data", "help", "plot", "vec",
  sim = { other_fields = true, fields = { keys = settable, pointer = settable } },
  table = { fields = { "unpack" } },
}

-- A script test is many chunks in one file, each run by itself, so their locals only seem to hide each other.
-- A table of cases reads best with one case a line.
files["bindings/testdata"] = { ignore = { "411", "421", "431" }, max_line_length = 150 }

-- These are written as students write, with globals.
files["scripts/bench/programs"] = { allow_defined = true, ignore = { "131" } }
