-- A stadium billiard is chaotic, and a round one is not.
--
-- In a circle every bounce keeps the angular momentum about the centre, so the ball never enters an inner circle.
-- Put in two straight sides, however short, and it goes everywhere. Try --set straight=0.2.

local straight = sim.param("straight", 2, { min = 0.2, max = 3, doc = "length of each straight side, m" })
local duration = sim.param("duration", 100, { min = 50, max = 400, doc = "of the path drawn, s" })
local counting_time = 4000

local function play(side, title)
  local world = sim.world{ dims = 2, dt = 0.1 }
  for _, sign in ipairs{ -1, 1 } do
    local function half_circle(s) return sign * (vec(side / 2, 0) + vec.polar(1, s)) end
    world:wall{ curve = half_circle, range = { -math.pi / 2, math.pi / 2 } }
    if side > 0 then world:wall{ points = { vec(-side / 2, sign), vec(side / 2, sign) } } end
  end
  local ball, bounces = world:body{ pos = vec(0, 0.45), vel = vec.polar(1, 0.3), trail = true }, 0
  local momentum = world:angular_momentum().z
  world:on("collision", function() bounces = bounces + 1 end)
  world:run(duration)
  local figure = world:draw{ title = title }
  ball.trail = duration -- the whole path would fill the table
  world:run(counting_time - duration)
  return { figure = figure, ball = ball, bounces = bounces, change = world:angular_momentum().z - momentum }
end

local circle, stadium = play(0, "Circle"), play(straight, "Stadium")
plot.panels{ circle.figure, stadium.figure, columns = 2, size = { 900, 360 } }:save("stadium.png")

-- A path that fills a table evenly runs π × area / perimeter between bounces, on average.
local mean_path = math.pi * (math.pi + 2 * straight) / (2 * math.pi + 2 * straight)
sim.check("change of angular momentum in the circle", circle.change, 0, 1e-6)
sim.check("speed in the stadium, m/s", stadium.ball.speed, 1, 1e-9)
sim.check("mean path between bounces in the stadium, m", counting_time / stadium.bounces, mean_path, "10%")
