--- reset restores a table that the run emptied, in its order
local world = sim.world{}
local pending = {}
for i = 1, 200 do pending[i], pending["k" .. i] = true, true end
world.data.pending = pending

local function keys()
  local list = {}
  for key in pairs(pending) do list[#list + 1] = key end
  return table.concat(list, " ")
end
local before = keys()

for _, rehash in ipairs{ false, true } do
  world:step()
  while next(pending) do pending[next(pending)] = nil end
  if rehash then pending.new, pending.k200 = true, true end
  world:reset()
  assert(keys() == before)
end
