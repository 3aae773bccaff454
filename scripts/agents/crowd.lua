-- A crowd plans its way round obstacles, in four modules.
--
-- Each module has one job, and `requires` puts them in order: obstacles, planner, agents, metrics. Everyone takes
-- the shortest way to the exit. Then the lower door shuts, the planner plans again in the same frame, and
-- those who had not got through turn round. Look for their orange trails doubling back to the upper door.

local shuts = sim.param("shuts", 5.5, { min = 0, max = 30, doc = "when the lower door shuts, in seconds" })
local clearance = sim.param("clearance", 0.3, { min = 0.1, max = 0.6, doc = "the room that people keep, in metres" })

local count, pace, exit, door = 30, 1.4, vec(19, 3), vec(10, 2.75)
local world = sim.world{ dims = 2, dt = 0.05, bounds = { min = vec(0, 0), max = vec(20, 12) } }
local function block(x, y, size) world:body{ pos = vec(x, y), size = size, fixed = true, color = "gray" } end

world:use{ name = "obstacles",
  init = function(m)
    block(10, 1, vec(0.4, 2))
    block(10, 6.25, vec(0.4, 5.5))
    block(10, 11.25, vec(0.4, 1.5))
    for _, pos in ipairs{ { 7, 6.5 }, { 13, 7.5 }, { 15, 3 } } do
      m:body{ pos = pos, radius = 1, fixed = true, color = "gray" }
    end
    m.data.stale = true
  end,
  preprocess_frame = function(m)
    if m.data.shut or m.t < shuts then return end
    for _, offset in m:near(door, 0.75) do
      if math.abs(offset.x) < 0.06 then return end -- it does not shut on anyone
    end
    m:body{ pos = door, size = vec(0.1, 1.5), fixed = true, color = "firebrick" }
    m.data.shut, m.data.stale = true, true
  end,
}

world:use{ name = "planner", requires = { "obstacles" },
  preprocess_frame = function(m)
    for _, person in ipairs(m.data.stale and m:bodies("walking") or {}) do
      local route, length = assert(m:path(person, exit, { clearance = clearance }))
      if person.data.walked + length > (person.data.planned or math.huge) + 0.5 then person.color = "darkorange" end
      person.data.route, person.data.next, person.data.planned = route, 2, person.data.walked + length
    end
    m.data.stale = false
  end,
}

world:use{ name = "agents", requires = { "planner" },
  init = function(m)
    for _ = 1, count do
      local pos = vec(0.7 + 4.5 * math.random(), 0.7 + 10.6 * math.random())
      m:body{ group = "walking", pos = pos, trail = true, color = "steelblue", data = { walked = 0 } }
    end
    m:rule(function(person, dt)
      local route, next = person.data.route, person.data.next
      if not route[next] then return { vel = vec(0, 0), group = "out" } end
      local way, speed = route[next] - person.pos, pace
      for _, offset in m:near(person, 0.5, { group = "walking" }) do
        if offset:dot(way) > 0 then speed = pace / 2 end -- someone is just ahead
      end
      return { vel = (way / dt):limit(speed), data = { next = way:len() <= speed * dt and next + 1 or next } }
    end, { on = "walking" })
  end,
}

local log = world:record{ out = function() return world:count("out") end }
world:use{ name = "metrics", requires = { "agents" },
  postprocess_frame = function(m)
    for _, person in ipairs(m:bodies("walking")) do person.data.walked = person.data.walked + person.speed * m.dt end
    if m:count("walking") == 0 then m:stop() end
  end,
  postprocess_simulation = function(m)
    local detour = 0
    for _, person in ipairs(m:bodies("out")) do detour = detour + math.abs(person.data.walked - person.data.planned) end
    sim.check("everyone gets out", m:count("out"), count, 0)
    sim.check("each walks as far as planned", detour, 0, 1e-9)
    sim.check("nobody bumps into an obstacle", m:stats().collisions, 0, 0)
    plot.panels{
      m:draw{ title = "Trails to the exit", legend = false }:text(exit.x, exit.y, "exit"),
      plot.figure{ xlabel = "time (s)", ylabel = "people out" }
        :line(log.t, log.out):vline(shuts, { label = "door shuts" }),
      heights = { 5, 2 }, size = { 850, 800 },
    }:save("crowd.png")
  end,
}

world:run(60)
world:reset() -- closes the run, which calls postprocess_simulation
