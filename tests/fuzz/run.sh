#!/bin/bash
# run.sh PROGRAM FOLDER SECONDS SEED [TARGET...]: fuzzes each target in turn, and prints a line for each.
# FOLDER/TARGET keeps the log, the inputs found so far, and any input that failed.
set -uo pipefail
program=$1 folder=$2 seconds=$3 seed=$4
shift 4
here=$(dirname "$0")
shared=$here/../../../shared/corpus
(($#)) || set -- "$here"/seeds/*

status=0
for target in "${@##*/}"; do
    if [[ ! -d $here/seeds/$target ]]; then
        echo "there is no target '$target'; each folder in $here/seeds is one" >&2
        exit 2
    fi
    run=$folder/$target
    mkdir -p "$run/corpus" || exit 1
    seeds=("$here/seeds/$target")
    case $target in
    json) reference=hyperfine ;;
    tools) reference=$target seeds+=("$here/../fixtures/tools") ;;
    time-log | table) reference=time-logs ;;
    small-files) reference=machines seeds+=("$here/../fixtures/formats") ;;
    *) reference=$target ;;
    esac
    [[ ! -d $shared/$reference ]] || seeds+=("$shared/$reference")

    outcome="no finding" TIMEFORMAT='cpu_seconds: %0U + %0S'
    if ! { time UBSAN_OPTIONS=print_stacktrace=1 "$program" --target="$target" -max_total_time="$seconds" \
        -seed="$seed" -max_len=8192 -timeout=60 -rss_limit_mb=2048 -dict="$here/words.dict" -print_final_stats=1 \
        -artifact_prefix="$run/" "$run/corpus" "${seeds[@]}"; } >"$run/log" 2>&1; then
        outcome="FAILED, see $run/log" status=1
        grep -E -m 12 'ERROR|runtime error|^ +#[0-9]+ ' "$run/log"
    fi
    echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$run/log") inputs," \
        "$(sed -n 's/^cpu_seconds: //p' "$run/log") s of CPU, $outcome"
done
exit $status
