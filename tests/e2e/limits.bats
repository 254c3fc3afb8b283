#!/usr/bin/env bats
# Past its limits a profile loses detail, but neither grows nor loses time.
load common

readonly MIB=$((1 << 20))

# total COLUMN [OPTION...]: that column's sum in a report.
total() {
    hotline report --format csv "${@:2}" |
        awk -F, -v name="$1" '{ sub(/\r$/, "") } NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i; next }
            { sum += $column } END { print sum }'
}

@test "ever-new stacks fill a bounded file, and the totals stay right" {
    gcc -O2 -g "$PROGRAMS/new_stacks.c" -o new_stacks
    # A sample adds 16 KB of frames, so these 7,500 would take 120 MB.
    run -0 --separate-stderr profiled HOTLINE_HZ=5000 ./new_stacks 1.5 1000
    [[ $stderr != *perf* ]] || lacks "needs perf events, to sample fast"
    read -r _ cpu_s peak_kib <<<"$output"

    [ "$(stat -c %s pc_hits_0.hotline)" -gt $((16 * MIB)) ]
    [ "$(stat -c %s pc_hits_0.hotline)" -lt $((32 * MIB)) ]
    [ "$peak_kib" -lt $((40 * 1024)) ]
    jq -en "$(total self_s --by function) / $cpu_s | . > 0.97 and . < 1.05"
    run -0 hotline report
    [[ $output == *at_the_leaf* ]]
    [[ $output == *"stacks"* ]]
}

@test "4,096 threads at once take bounded memory, and all their time is counted" {
    gcc -O2 -g -pthread "$PROGRAMS/thread_crowd.c" -o thread_crowd
    read -r _ native_bytes < <(./thread_crowd 4096 1 0)
    run -0 --separate-stderr profiled ./thread_crowd 4096 1 0.3
    read -r _ profiled_bytes <<<"$output"

    [ $((profiled_bytes - native_bytes)) -lt $((2 * MIB + 4096 * 128 * 1024)) ]
    [ "$(stat -c %s pc_hits_0.hotline)" -lt "$MIB" ]
    jq -en "$(total self_s --by function) > 4096 * 0.0003"
    grep -q crowd_member pc_hits_0.txt
}

@test "30,000 threads in turn leave neither memory nor a record each" {
    gcc -O2 -g -pthread "$PROGRAMS/thread_crowd.c" -o thread_crowd
    run -0 --separate-stderr profiled ./thread_crowd 1 30000 0.01
    read -r _ peak_bytes <<<"$output"

    [ "$peak_bytes" -lt $((6 * MIB)) ]
    [ "$(stat -c %s pc_hits_0.hotline)" -lt "$MIB" ]
    jq -en "$(total self_s --by function) > 30000 * 0.00001"
}
