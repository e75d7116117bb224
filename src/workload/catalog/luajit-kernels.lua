-- Five numeric kernels of the kinds and sizes that SciMark uses. Each checks its own result.
-- Usage: luajit luajit-kernels.lua small|large SECONDS, the least processor time for each kernel.
local ffi = require("ffi")

local SIZES = {
    small = {fft = 1024, sor = 100, rows = 1000, nonzeros = 5000, lu = 100},
    large = {fft = 1048576, sor = 1000, rows = 100000, nonzeros = 1000000, lu = 1000},
}
local size = assert(SIZES[arg[1]], "the problem size is small or large")
local least_seconds = assert(tonumber(arg[2]), "the duration is a number of seconds")
assert(jit.status(), "the JIT compiler is off")
math.randomseed(1)

local function doubles(count) return ffi.new("double[?]", count) end

local function random_doubles(count)
    local values = doubles(count)
    for i = 0, count - 1 do values[i] = math.random() end
    return values
end

local function expect_near(value, expected, tolerance)
    assert(math.abs(value - expected) <= tolerance, "a kernel's result is wrong")
end

-- Each kernel returns one pass, the floating-point operations in it, and a check.
local function fft()
    local n = size.fft
    local re, im, cosines, sines = random_doubles(n), random_doubles(n), doubles(n / 2), doubles(n / 2)
    local reversed, original = ffi.new("int[?]", n), re[1]
    for i = 0, n / 2 - 1 do
        cosines[i], sines[i] = math.cos(2 * math.pi * i / n), math.sin(2 * math.pi * i / n)
    end
    for i = 1, n - 1 do reversed[i] = math.floor(reversed[math.floor(i / 2)] / 2) + i % 2 * n / 2 end
    local function transform(sign, scale)
        for i = 0, n - 1 do
            local j = reversed[i]
            if i <= j then re[i], re[j], im[i], im[j] = re[j] * scale, re[i] * scale, im[j] * scale, im[i] * scale end
        end
        local half = 1
        while half < n do
            local stride = n / half / 2
            for first = 0, n - 1, 2 * half do
                for k = 0, half - 1 do
                    local a, b, c, s = first + k, first + k + half, cosines[k * stride], sign * sines[k * stride]
                    local x, y = re[b] * c - im[b] * s, re[b] * s + im[b] * c
                    re[a], im[a], re[b], im[b] = re[a] + x, im[a] + y, re[a] - x, im[a] - y
                end
            end
            half = half * 2
        end
    end
    return function() transform(-1, 1); transform(1, 1 / n) end, 10 * n * math.log(n) / math.log(2),
        function() expect_near(re[1], original, 1e-6) end
end

local function sor()
    local n = size.sor
    local grid = random_doubles(n * n)
    return function()
        for row = 1, n - 2 do
            for i = row * n + 1, row * n + n - 2 do
                grid[i] = 0.3125 * (grid[i - n] + grid[i + n] + grid[i - 1] + grid[i + 1]) - 0.25 * grid[i]
            end
        end
    end, 6 * (n - 2) ^ 2, function() expect_near(grid[n * n / 2 + n / 2], 0.5, 0.5) end
end

local function monte_carlo()
    local POINTS, inside, thrown = 100000, 0, 0
    return function()
        local hits = 0
        for _ = 1, POINTS do
            local x, y = math.random(), math.random()
            hits = hits + 1 - math.floor(x * x + y * y)
        end
        inside, thrown = inside + hits, thrown + POINTS
    end, 4 * POINTS, function() expect_near(4 * inside / thrown, math.pi, 0.05) end
end

local function sparse()
    local rows, per_row = size.rows, size.nonzeros / size.rows
    local x, y, values = random_doubles(rows), doubles(rows), random_doubles(size.nonzeros)
    local columns, total = ffi.new("int[?]", size.nonzeros), 0
    for i = 0, size.nonzeros - 1 do
        columns[i] = math.floor(i / per_row * (i % per_row) / per_row)
        total = total + values[i] * x[columns[i]]
    end
    return function()
        for row = 0, rows - 1 do
            local sum = 0
            for i = row * per_row, (row + 1) * per_row - 1 do sum = sum + values[i] * x[columns[i]] end
            y[row] = sum
        end
    end, 2 * size.nonzeros, function()
        local sum = 0
        for row = 0, rows - 1 do sum = sum + y[row] end
        expect_near(sum, total, total * 1e-9)
    end
end

local function lu()
    local n = size.lu
    local matrix, a, order = random_doubles(n * n), doubles(n * n), ffi.new("int[?]", n)
    return function()
        ffi.copy(a, matrix, ffi.sizeof(matrix))
        for i = 0, n - 1 do order[i] = i * n end
        for k = 0, n - 1 do
            local best = k
            for i = k + 1, n - 1 do
                if math.abs(a[order[i] + k]) > math.abs(a[order[best] + k]) then best = i end
            end
            order[k], order[best] = order[best], order[k]
            local pivot = order[k]
            for i = k + 1, n - 1 do
                local row = order[i]
                local factor = a[row + k] / a[pivot + k]
                a[row + k] = factor
                for j = k + 1, n - 1 do a[row + j] = a[row + j] - factor * a[pivot + j] end
            end
        end
    end, 2 * n ^ 3 / 3, function()
        local last = order[n - 1]
        local corner = a[last + n - 1]
        for k = 0, n - 2 do corner = corner + a[last + k] * a[order[k] + n - 1] end
        expect_near(corner, matrix[last + n - 1], 1e-6)
    end
end

-- The first pass, in which most traces are compiled, is not timed.
local function mflops(pass, operations, check)
    pass()
    local start, passes, batch = os.clock(), 0, 1
    local seconds
    repeat
        for _ = 1, batch do pass() end
        passes, seconds = passes + batch, os.clock() - start
        if seconds < least_seconds / 16 then batch = batch * 2 end
    until seconds >= least_seconds
    check()
    return operations * passes / seconds / 1e6
end

local kernels = {{"FFT", fft}, {"SOR", sor}, {"Monte Carlo", monte_carlo}, {"Sparse", sparse}, {"LU", lu}}
local sum = 0
io.stdout:setvbuf("line")
for _, kernel in ipairs(kernels) do
    local rate = mflops(kernel[2]())
    print(string.format("kernel %s: %.2f Mflops", kernel[1], rate))
    sum = sum + rate
end
print(string.format("composite: %.2f Mflops", sum / #kernels))
