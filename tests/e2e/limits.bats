#!/usr/bin/env bats
# Past its limits a profile loses detail, but neither grows nor loses time.
load common

readonly MIB=$((1 << 20))

# summary_has CONDITION: in jq, on the summary.
summary_has() {
    hotline report --format json | tee summary.json | jq -e "$1" || ! cat summary.json
}

@test "ever-new stacks fill a bounded file, and the totals stay right" {
    gcc -O2 -g "$PROGRAMS/new_stacks.c" -o new_stacks
    # A sample adds 16 KB of frames, so these would take some 40 MB.
    run -0 --separate-stderr profiled HOTLINE_HZ=1000 ./new_stacks 4 1000
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr != *perf* ]] || lacks "needs perf events, to sample fast"
    read -r _ cpu_s peak_kib <<<"$output"

    [ "$(stat -c %s pc_hits_0.hotline)" -gt $((16 * MIB)) ]
    [ "$(stat -c %s pc_hits_0.hotline)" -lt $((32 * MIB)) ]
    [ "$peak_kib" -lt $((40 * 1024)) ]
    summary_has ".cpu_s / $cpu_s | . > 0.98 and . < 1.05"
    summary_has '.lost_samples == 0 and .whole_stacks_percent < 100'
    [[ $(sort -k2 -nr pc_hits_0.txt | head -n 1) == *at_the_leaf ]]
}

@test "4,096 threads at once take bounded memory, and all their time is counted" {
    gcc -O2 -g -pthread "$PROGRAMS/thread_crowd.c" -o thread_crowd
    read -r _ native_bytes < <(./thread_crowd 4096 1 0)
    run -0 --separate-stderr profiled ./thread_crowd 4096 1 0.3
    read -r _ profiled_bytes <<<"$output"

    [ $((profiled_bytes - native_bytes)) -lt $((2 * MIB + 4096 * 128 * 1024)) ]
    [ "$(stat -c %s pc_hits_0.hotline)" -lt "$MIB" ]
    summary_has '.threads == 4097 and .cpu_s > 4096 * 0.0003 and .lost_samples == 0'
    grep -q crowd_member pc_hits_0.txt
}

@test "no sample is lost while the thread that grows the file is held up" {
    gcc -O2 -g -pthread "$PROGRAMS/thread_crowd.c" -o thread_crowd
    strace -f -o calls -e trace=fallocate -e inject=fallocate:delay_enter=1000000 \
        env ENABLE_PROF=1 LD_PRELOAD="$LIBRARY" ./thread_crowd 1500 1 1

    [ "$(grep -c DELAYED calls)" -gt 1 ]
    summary_has '.threads == 1501 and .lost_samples == 0'
}

@test "10,000 threads in turn leave neither memory nor a record each" {
    gcc -O2 -g -pthread "$PROGRAMS/thread_crowd.c" -o thread_crowd
    run -0 --separate-stderr profiled ./thread_crowd 1 10000 0.01
    read -r _ peak_bytes <<<"$output"

    [ "$peak_bytes" -lt $((6 * MIB)) ]
    [ "$(stat -c %s pc_hits_0.hotline)" -lt "$MIB" ]
    summary_has '.threads == 10001 and .cpu_s > 10000 * 0.00001 and .lost_samples == 0'
}
