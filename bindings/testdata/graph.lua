local expect = require("expect")
local function route(graph, a, b)
  local nodes, cost = graph:path(a, b)
  return nodes and table.concat(nodes, " ") .. " = " .. cost or cost
end

--- routes follow the costs as they change
local roads = sim.graph()
roads:edge("home", 7, 4)
roads:edge(7, "school")
roads:edge("home", "school", 2, { one_way = true })
expect.equal(route(roads, "home", "school"), "home school = 2")
expect.equal(route(roads, "school", "home"), "school 7 home = 5")
expect.equal(route(roads, 7, 7), "7 = 0")
expect.equal(roads:cost("school", "home"), nil)
expect.equal(table.concat(roads:nodes(), " "), "home 7 school")
roads:edge(7, "home", math.huge)
expect.equal(roads:cost("home", 7), math.huge)
expect.contains(route(roads, "school", "home"), '"home" cannot be reached from "school"')
expect.error("a string and a number are different", function() roads:path("7", "home") end)
expect.error("0 or more, not -1", function() roads:edge(1, 2, -1) end)
roads:path("home", "shcool") -- error: did you mean "school"

--- a one-way graph
local river = sim.graph{ one_way = true }
river:edge(1, 2)
river:edge(2, 3, 1, { one_way = false })
expect.equal(route(river, 3, 2), "3 2 = 1")
expect.equal(river:path(2, 1), nil)

--- measures of a graph made by hand
local g = sim.graph()
for _, edge in ipairs{ { "x", "y" }, { "a", "b" }, { "b", "c" }, { "c", "a" }, { "c", "d" }, { "d", "d" } } do g:edge(edge[1], edge[2]) end
g:edge("e", "a", 1, { one_way = true })
g:edge("a", "x", math.huge)
expect.equal(table.concat(g:neighbors("a"), " "), "b c")
expect.equal(g:degree("e"), 1)
expect.equal(#g:components(), 2)
expect.equal(table.concat(g:components()[1], " "), "a b c d e")
expect.near(g:clustering(), (1 / 3 + 1 + 1 / 3) / 7, 1e-15)
expect.error("no nodes", function() sim.graph():clustering() end)
g:degree("z") -- error: there is no node "z"

--- a network follows the script's stream, or a seed of its own
local function edges(options)
  options.kind, options.nodes = "small_world", 50
  local g, lists = sim.graph(options), {}
  for _, node in ipairs(g:nodes()) do lists[node] = table.concat(g:neighbors(node), " ") end
  return table.concat(lists, ",")
end
math.randomseed(4)
local first = edges{}
assert(edges{} ~= first and edges{ seed = 1 } == edges{ seed = 1 } and edges{ seed = 1 } ~= edges{ seed = 2 })
math.randomseed(4)
expect.equal(edges{}, first)
expect.equal(table.concat(sim.graph{ kind = "ring", nodes = 9, degree = 4 }:neighbors(1), " "), "2 3 8 9")
expect.equal(#sim.graph{ nodes = 5 }:components(), 5)

--- networks that cannot be made
for message, options in pairs{
  ["an even number, not 3"] = { kind = "ring", nodes = 10, degree = 3 },
  ["from 0 to 9"] = { kind = "random", nodes = 10, degree = 10 },
  ["2 or more"] = { kind = "preferential", nodes = 10, degree = 1 },
  ["the most is 5000000"] = { kind = "random", nodes = 1e6, degree = 100 },
  ["number of nodes"] = { kind = "ring" },
  ["need a kind"] = { nodes = 10, degree = 2 },
  ["rewire is for"] = { kind = "ring", nodes = 10, rewire = 0.5 },
} do expect.error(message, function() sim.graph(options) end) end

--- a picture has the script's colours and names
local g = sim.graph()
g:edge("a<b", 2)
expect.near((g:layout()["a<b"] - g:layout()[2]):len(), 1, 1e-3)
g:draw{ color = { [2] = "ill", ["a<b"] = "#123456" }, palette = { ill = "#abcdef" } }:save("graph.svg")
local file = assert(io.open("graph.svg"))
local svg = file:read("*a"):lower()
file:close()
for _, part in ipairs{ "#123456", "#abcdef", "a&lt;b", "ill" } do expect.contains(svg, part) end
sim.graph():draw():save("empty.svg")
expect.error("place for node 2", function() g:draw{ layout = { ["a<b"] = vec(0, 0) } } end)
g:draw{ color = function() return "gren" end } -- error: unknown colour "gren"
