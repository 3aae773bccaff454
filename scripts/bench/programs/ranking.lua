-- Records put in order by table.sort, with a function.
local seed, students = 12345, {}
for i = 1, 100000 do
  seed = seed * 16807 % 2147483647
  students[i] = { number = i, mark = seed }
end
table.sort(students, function(a, b) return a.mark > b.mark end)
table.sort(students, function(a, b) return a.mark % 1000003 + a.number / 1e6 < b.mark % 1000003 + b.number / 1e6 end)
print("check=" .. students[1000].number)
