-- One rocket for each member of a class, all round one planet: who can make a circular orbit?
--
-- Run it with --share ADDRESS:PORT, and give out the link. ↑ pushes along your motion and ↓ against it; ← and → push
-- sideways. To catch someone ahead of you, slow down: a lower orbit is a quicker one.
-- If you crash or stray, you start again.

local gm, push, start, farthest = 400, 1, 12, 30 -- m³/s², m/s², m, m
local world = sim.world{ dims = 2, integrator = "rk4" }
world:body{ radius = 3, fixed = true, color = "steelblue" }

local colors = { "crimson", "darkorange", "seagreen", "royalblue", "darkviolet", "teal", "sienna" }
local rockets, keys_of = {}, {} -- by pilot, and by rocket
local launches = 0
local function place(rocket)
  launches = launches + 1
  local angle = 2.4 * launches -- the golden angle keeps any number apart
  rocket.pos, rocket.vel = vec.polar(start, angle), vec.polar(0.85 * math.sqrt(gm / start), angle + math.pi / 2)
end
local function launch(pilot)
  local color = colors[world:count() % #colors + 1]
  local rocket = world:body{ name = pilot.name, group = "rockets", color = color, trail = 3 }
  place(rocket)
  rockets[pilot], keys_of[rocket] = rocket, pilot.keys
  return rocket
end
world:on("join", launch)
world:on("quit", function(guest) rockets[guest]:remove() end)
world:on("collision", function(hit) place(hit.b) end)
world:on("update", function()
  world:ask("rockets", function(rocket) if rocket.pos:len() > farthest then place(rocket) end end)
end)

world:force(function(rocket)
  local keys, ahead = keys_of[rocket], rocket.vel:unit()
  local along, across = (keys.up and 1 or 0) - (keys.down and 1 or 0), (keys.left and 1 or 0) - (keys.right and 1 or 0)
  return push * (along * ahead + across * vec(-ahead.y, ahead.x)) - gm * rocket.pos / rocket.pos:len() ^ 3
end, { on = "rockets" })

-- The host has one too. Until its engine is used, it keeps its orbit's energy.
local host = launch{ name = "host", keys = sim.keys }
local function energy() return host.speed ^ 2 / 2 - gm / host.pos:len() end
local before, coasting = energy(), true
world:on("key", function() coasting = false end)
world:animate("class_rockets.gif", {
  duration = 3, fps = 10, xlim = { -24, 24 }, ylim = { -20, 20 }, labels = true, title = "Rockets for a class",
})
if coasting then sim.check("energy while coasting, J/kg", energy(), before, 1e-6) end

world:play() -- on the live page or behind the prompt, if there is one
