-- The time to save and to restore a checkpoint of 100,000 points at random places, and its size.
local bench = require("bench")
local u, path = bench.uniform, os.tmpname()

local world = sim.world{}
for _ = 1, 100000 * bench.scale do world:body{ pos = vec(u(), u(), u()), vel = vec(u(), u(), u()) } end
world:step()

local save = bench.time(function() world:save(path) end)
local restore = bench.time(function() world:restore(path) end)
local file = assert(io.open(path))
print(string.format("save=%.2f restore=%.2f megabytes=%.1f", save, restore, file:seek("end") / 1e6))
file:close()
os.remove(path)
