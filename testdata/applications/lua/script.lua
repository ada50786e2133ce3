-- Each coroutine is a Java thread.
local function primes(limit)
  return coroutine.wrap(function()
    local composite = {}
    for n = 2, limit do
      if not composite[n] then
        coroutine.yield(n)
        for multiple = n * n, limit, n do composite[multiple] = true end
      end
    end
  end)
end

local endings = setmetatable({}, { __index = function() return 0 end })
for prime in primes(20000) do endings[prime % 10] = endings[prime % 10] + 1 end
for digit = 0, 9 do print(string.format("%d %d", digit, endings[digit])) end
print(pcall(error, "caught", 0))
