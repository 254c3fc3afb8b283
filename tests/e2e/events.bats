#!/usr/bin/env bats
# Other rates, perf events and blocked time.
load common
load hits

setup_file() {
    for name in family page_faults three_to_one blocks_and_computes without_perf_events; do
        gcc -O2 -g -pthread "$PROGRAMS/$name.c" -o "$BATS_FILE_TMPDIR/$name"
    done
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

needs_perf_events() {
    hotline run -o probe --event page-faults true 2>/dev/null || lacks "perf events are denied here"
}

# of_function COLUMN NAME
of_function() {
    hotline report --by function --format csv --limit 0 result | csv_value "$1" function "$2"
}

@test "a rate below the tick needs no perf events" {
    without_perf_events hotline run -o result --hz 50 three_to_one 0.1
    near "$(hits_in result/pc_hits_0.txt)" 20 4
}

@test "a rate above the tick gives that many samples" {
    needs_perf_events
    hotline run -o result --hz 5k three_to_one 0.1
    # The program's clock calls run in the kernel, where perf may not look.
    near "$(hits_in result/pc_hits_0.txt)" 2000 300
    near "$(of_function total_s heavier)" 0.3 0.04
}

@test "above the tick, time in system calls is still charged" {
    needs_perf_events
    hotline run -o result --hz 2000 page_faults
    near "$(of_function total_s read_zeros)" 0.2 0.04
}

@test "page faults are counted on their lines" {
    needs_perf_events
    hotline run -o result --event page-faults --period 10 page_faults
    # Each sample may itself fault on a fresh page of the profile.
    near "$(hits_in result/pc_hits_0.txt "page_faults.c: +$(line_of MANY page_faults.c):")" 3000 10
    near "$(hits_in result/pc_hits_0.txt touch_few)" 1000 10
    hotline report --by line result | grep -q page-faults
    hotline annotate touch_many result | grep -q page-faults
}

@test "task-clock is time" {
    needs_perf_events
    hotline run -o result --event task-clock three_to_one 0.1
    near "$(of_function total_s heavier)" 0.3 0.04
}

@test "counters cover every thread, and reach the summary" {
    needs_perf_events
    total=$(hotline run -o result --counters task-clock,task-clock three_to_one 0.1)
    hotline report --format json result >summary.json
    # The stand-in for cycles also counts time that a hypervisor steals.
    near "$(jq '[.. | objects | .cycles // empty][0]' summary.json) / 1e9" "1.2 * $total" "0.3 * $total"
}

@test "hardware events are sampled and counted where the CPU has them, and refused elsewhere" {
    needs_perf_events
    if perf stat -x, -e instructions:u true 2>&1 | grep -q '^[0-9]'; then
        hotline run -o result --event instructions three_to_one 0.1
        hits=$(hits_in result/pc_hits_0.txt)
        near "$(hits_in result/pc_hits_0.txt heavier) / $hits" 0.75 "0.05 + 4 * sqrt(0.75 * 0.25 / $hits)"
        hotline report result | grep -q IPC
    else
        run ! hotline run -o result --event instructions touch started
        [ "${#lines[@]}" -eq 1 ]
        [ ! -e started ]
    fi
}

@test "where perf events are denied, one line says so and the tick takes over" {
    without_perf_events env ENABLE_PROF=1 HOTLINE_HZ=5000 LD_PRELOAD="$LIBRARY" three_to_one 2>messages
    [ "$(wc -l <messages)" -eq 1 ]
    grep -q 'tick.*denied' messages
    [ "$(hits_in pc_hits_0.txt heavier)" -gt 0 ]
    run ! without_perf_events hotline run --event page-faults touch started
    [[ $output == *denied* ]]
    [ ! -e started ]
}

@test "--wall charges sleeps, reads and locks to their stacks, apart from CPU time" {
    hotline run -o result --wall blocks_and_computes >waits
    [ "$(wc -l <waits)" -eq 3 ]
    # Waiting for a core, after the wake-up or in the watcher, is not blocked time.
    while read -r function seconds; do
        near "$(of_function blocked_total_s "$function")" "$seconds" "0.05 + $seconds / 5"
        near "$(of_function total_s "$function")" 0 0.01
    done <waits
    near "$(of_function blocked_total_s compute)" 0 0.02
    near "$(of_function total_s compute)" 0.2 0.03
}

@test "a forked child has a blocked timeline of its own" {
    hotline run -o result --wall family fork
    hotline report --by function --format csv --from 0 result/pc_hits_0.*.hotline >child.csv
    near "$(csv_value blocked_self_s function '' <child.csv)" 0.15 0.1
}

@test "the watcher goes when its program is killed" {
    ENABLE_PROF=1 HOTLINE_WALL=1 LD_PRELOAD="$LIBRARY" sleep "100.$$" 3>&- &
    pid=$!
    copies() { [ "$(pgrep -c -r S,R -fx "sleep 100.$$")" -eq "$1" ]; }
    eventually copies 2
    kill -KILL $pid
    wait $pid || true
    eventually copies 0
}
