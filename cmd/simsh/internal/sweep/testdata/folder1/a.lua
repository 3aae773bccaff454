local k = sim.param("k", 1)
data.table{ k = { k } }:save("t.csv")
assert(k < 3, "too stiff")
sim.result{ r = k * 1111 }
