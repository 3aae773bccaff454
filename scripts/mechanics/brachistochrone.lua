-- The brachistochrone: of all wires between two points, a bead is quickest down the cycloid.
--
-- The straight wire is the shortest, and loses. The cycloid starts steeply, so its bead gains speed early, and it may
-- even dip below the finish. The third wire is yours to bend: no value of sag beats the cycloid.

local sag = sim.param("sag", 0.4, { min = 0, max = 1.5, doc = "of the parabola below the straight wire, m" })
local turn = sim.param("turn", 3.6, { min = 2, max = 4.5, doc = "of the circle that draws the cycloid, radians" })

local g, radius = 9.8, 1
local function cycloid(s) return radius * vec(s * turn - math.sin(s * turn), math.cos(s * turn) - 1) end
local finish = cycloid(1)
local function straight(s) return s * finish end
local function parabola(s) return s * finish - vec(0, 4 * sag * s * (1 - s)) end

local world = sim.world{ gravity = vec(0, -g), dims = 2, integrator = "rk4", dt = 0.002 }
local times = {}
for _, wire in ipairs{ { "straight", straight }, { "parabola", parabola }, { "cycloid", cycloid } } do
  local name = wire[1]
  local bead = world:body{ group = name }
  world:track{ bead, curve = wire[2], range = { 0, 1 } }
  world:when(function() return bead.x - (finish.x - 1e-6) end, function()
    times[name] = times[name] or world.t
    bead.fixed = true -- or the winner would slide back from the finish
  end)
end

local straight_time = finish:len() * math.sqrt(2 / (g * -finish.y))
world:animate("brachistochrone.gif", {
  duration = 1.1 * straight_time, speed = 0.5, fps = 12, size = { 640, 420 }, title = "A race down three wires",
})
while not times.parabola do world:step() end -- A deep sag is slower even than the straight wire.

print(("the parabola loses to the cycloid by %.4f s"):format(times.parabola - times.cycloid))
sim.check("time down the cycloid, s", times.cycloid, turn * math.sqrt(radius / g), 1e-4)
sim.check("time down the straight wire, s", times.straight, straight_time, 1e-4)
