#!/usr/bin/env bats
# SIGKILL, which is also what the OOM killer sends, at any moment.
load common

setup_file() {
    gcc -O2 -g "$PROGRAMS/new_stacks.c" -o "$BATS_FILE_TMPDIR/new_stacks"
    export PATH=$BATS_FILE_TMPDIR:$PATH BATS_TEST_TIMEOUT=400
}

@test "a mapped profile has every sample up to the kill, and says that it was cut short" {
    # shellcheck disable=SC2016 # the program's shell expands it
    run -137 profiled HOTLINE_STORAGE=mapped new_stacks 1 3 'kill -KILL $PPID'

    run -0 hotline report
    [[ $output == *"cut short"* ]]
    hotline report --by function --format json >functions.json
    jq -e '[.. | objects | select(.function == "at_the_leaf").self_s] | add > 0.45' functions.json
    hotline hits | grep -q at_the_leaf
}

@test "a profile kept in memory has what was saved before the kill" {
    HOTLINE_STORAGE=memory ENABLE_PROF=1 LD_PRELOAD=$LIBRARY new_stacks 60 3 3>&- &
    local pid=$!
    has_samples() { hotline hits 2>/dev/null | grep -q at_the_leaf; }
    eventually has_samples
    kill -KILL $pid
    wait $pid || true

    has_samples
    run -0 hotline report
    [[ $output == *"cut short"* ]]
}

@test "500 kills at random moments leave no broken file: mapped" {
    HOTLINE_STORAGE=mapped "$BATS_TEST_DIRNAME/kill_at_random.py" 500 "$LIBRARY" new_stacks 0.012 30
}

@test "500 kills at random moments leave no broken file: in memory" {
    HOTLINE_STORAGE=memory "$BATS_TEST_DIRNAME/kill_at_random.py" 500 "$LIBRARY" new_stacks 0.012 30
}
