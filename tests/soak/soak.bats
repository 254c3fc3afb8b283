#!/usr/bin/env bats
# `make test` runs this for a few seconds, and `make soak` for ten minutes.
load ../e2e/common

# Anonymous memory in KiB, mappings, descriptors and timers.
resources() {
    echo "$(awk '/^RssAnon/ { print $2 }' "/proc/$1/status")" "$(wc -l <"/proc/$1/maps")" \
        "$(find "/proc/$1/fd" -type l 2>/dev/null | wc -l)" "$(grep -c '^ID' "/proc/$1/timers")"
}

# dump_until PID TIME
dump_until() {
    while [ $SECONDS -lt "$2" ]; do
        kill -USR1 "$1"
        sleep 0.1
        kill -USR2 "$1"
        sleep 0.4
    done
}

@test "threads, malloc, dlopen, fork and exceptions, sampled and dumped, neither hang nor grow" {
    local seconds=${SOAK_SECONDS:-4} early late
    g++ -O2 -g -I"$PROGRAMS" -pthread "$BATS_TEST_DIRNAME/churn.cpp" -o churn -ldl
    g++ -O2 -g -I"$PROGRAMS" -shared -fPIC -DPLUGIN "$BATS_TEST_DIRNAME/churn.cpp" -o plugin.so

    ENABLE_PROF=1 LD_PRELOAD=$LIBRARY ./churn $((seconds + 2)) "$PWD/plugin.so" >out 2>err 3>&- &
    local pid=$! start=$SECONDS
    eventually test -e pc_hits_0.hotline
    dump_until $pid $((start + seconds / 2))
    read -ra early < <(resources $pid)
    dump_until $pid $((start + seconds))
    read -ra late < <(resources $pid)
    wait $pid

    echo "KiB, mappings, descriptors, timers: ${early[*]} at half time, ${late[*]} at the end"
    [ "$(cat out)" = ok ]
    [ "${late[0]}" -lt $((early[0] + 8192)) ]
    [ "${late[1]}" -lt $((early[1] + 40)) ]
    [ "${late[2]}" -lt $((early[2] + 5)) ]
    [ "${late[3]}" -lt $((early[3] + 5)) ]
    grep -q throw_from err
    grep -q in_plugin pc_hits_0.txt
}
