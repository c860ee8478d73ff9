-- The programs of `Programs.uc`, as a programmer would write them for LuaJIT.
-- Runs the one that is named, and prints its result and its seconds.

local sqrt, floor, band = math.sqrt, math.floor, require("bit").band

---@type table<string, fun(): integer>
local programs = {}

function programs.Integers()
  local s = 0
  for i = 0, 2999999 do
    s = band(s * 31 + i, 65535)
  end
  return s
end

-- Plain numbers, since tables for vectors would make Lua several times slower.
function programs.Vectors()
  local x, y, z, vx, vy, vz = 100.0, 0.0, 0.0, 0.0, 0.0, 0.0
  for _ = 1, 300000 do
    local size = sqrt(x * x + y * y + z * z)
    local pull = (50.0 - size) / size * 0.01
    vx, vy, vz = vx * 0.9 + x * pull + y * 0.001, vy * 0.9 + y * pull - x * 0.001, vz * 0.9 + z * pull
    x, y, z = x + vx, y + vy, z + vz
  end
  return floor(sqrt(x * x + y * y + z * z) + 0.5)
end

local Adder = {}
Adder.__index = Adder

---@param value integer
---@return integer
function Adder.step(_, value)
  return value + 1
end

local Tripler = setmetatable({}, Adder)
Tripler.__index = Tripler

---@param value integer
---@return integer
function Tripler.step(_, value)
  return value * 3
end

function programs.Calls()
  local a, b, s = setmetatable({}, Adder), setmetatable({}, Tripler), 0
  for _ = 1, 500000 do
    s = band(b:step(a:step(s)), 65535)
  end
  return s
end

function programs.Fields()
  local first = { count = 0, weight = 0 }
  local node = first
  for i = 1, 99 do
    node.next = { count = 0, weight = i }
    node = node.next
  end
  node.next = first
  for _ = 1, 1000000 do
    node.count = band(node.count + node.next.weight, 65535)
    node = node.next
  end
  return node.next.count
end

function programs.Strings()
  local find, sub, upper, total = string.find, string.sub, string.upper, 0
  for i = 0, 99999 do
    local line = "key" .. i .. "=value" .. band(i, 15)
    total = total + #upper(sub(line, find(line, "=", 1, true) + 1))
    if sub(line, 1, 4) == "key7" then
      total = total + 1
    end
  end
  return total
end

local start = os.clock()
local result = programs[arg[1]]()
print(result, os.clock() - start)
