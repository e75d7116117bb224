# Prints one part (total, kernel or userspace) of the answer of `systemd-analyze time`, in milliseconds.
# A duration may be several words: "Startup finished in 2.5s (kernel) + 1min 7.1s (userspace) = 1min 9.6s".
BEGIN {
    ms["us"] = 0.001; ms["ms"] = 1; ms["s"] = 1000; ms["min"] = 60000
    ms["h"] = 3600000; ms["d"] = 86400000; ms["w"] = 604800000
}
{ print }
/^Startup finished in / {
    for (i = 4; i <= NF; i++) {
        unit = $i
        sub(/^[0-9.]+/, "", unit)
        if (unit in ms)
            sum += $i * ms[unit]
        else if ($i ~ /^\(.*\)$/)
            found[substr($i, 2, length($i) - 2)] = sum
        else if ($i == "+" || $i == "=") {
            has_total = $i == "="
            sum = 0
        } else
            unreadable = 1
    }
    if (has_total)
        found["total"] = sum
    if (!(part in found))
        print "no such part: " part
    else if (!unreadable)
        printf "milliseconds: %.3f\n", found[part]
}
