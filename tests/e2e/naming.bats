#!/usr/bin/env bats
# The variables, and which process gets which file.
load common
load hits

setup_file() {
    gcc -O2 -g "$PROGRAMS/family.c" -o "$BATS_FILE_TMPDIR/family"
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

texts() {
    find . -name '*.txt' -printf '%P\n' | sort | paste -sd ' '
}

@test "ENABLE_PROF is off when unset or false, and the library is then silent" {
    for setting in UNRELATED=1 ENABLE_PROF=FALSE ENABLE_PROF=false ENABLE_PROF=0 ENABLE_PROF=No ENABLE_PROF=off; do
        run -0 env "$setting" LD_PRELOAD="$LIBRARY" true
        [ -z "$output" ]
        [ -z "$(ls -A)" ]
    done
    run -0 env ENABLE_PROF=yes LD_PRELOAD="$LIBRARY" true
    [ -z "$output" ]
    grep -q '^# hotline rank 0' pc_hits_0.txt
}

@test "VERBOSE says what the library does, on stderr" {
    VERBOSE=TRUE profiled family 2>messages >output
    grep -q 'wrote .*/pc_hits_0.txt' messages
    [ "$(wc -l <output)" -eq 1 ]
}

@test "ENABLED_PROC picks the ranks" {
    for rank in 0 1 3 9; do
        PMI_RANK=$rank PMI_SIZE=10 ENABLED_PROC='1, 8-11' profiled true
    done
    [ "$(texts)" = "pc_hits_1.txt pc_hits_9.txt" ]
    PMI_RANK=2 profiled true
    PMI_RANK=3 ENABLED_PROC=all profiled true
    [ "$(texts)" = "pc_hits_1.txt pc_hits_3.txt pc_hits_9.txt" ]
}

@test "OUT_PATTERN expands, makes folders, and gets a rank where it lacks one" {
    pid=$(OUT_PATTERN='a b/%h/%03d-%p-%%.txt' profiled family)
    [ "$(texts)" = "a b/$(uname -n)/000-$pid-%.txt" ]
    [ -s "a b/$(uname -n)/000-$pid-%.hotline" ]
    rm -r 'a b'
    PMI_RANK=2 PMI_SIZE=4 ENABLED_PROC=ALL OUT_PATTERN=hits.txt profiled true
    [ "$(texts)" = hits_2.txt ]
}

@test "a bad value costs one line that names it, and the default holds" {
    mkfifo pipe
    for setting in 'OUT_PATTERN=%s%n' OUT_PATTERN=pipe ENABLED_PROC=5-2 HOTLINE_HZ=fast HOTLINE_EVENT=nonsense \
        $'HOTLINE_DELAY=two\nlines'; do
        rm -f pc_hits_0.txt
        profiled "$setting" family 2>messages
        [ "$(wc -l <messages)" -eq 1 ]
        grep -q "^hotline: ignoring ${setting%%=*}=.*: ." messages
        [ "$(hits_in pc_hits_0.txt own_work)" -gt 0 ]
    done
    [ -p pipe ]
}

@test "a child has a file of its own" {
    mapfile -t pids < <(profiled family fork)
    [ "$(texts)" = "pc_hits_0.${pids[1]}.txt pc_hits_0.txt" ]
    [ "$(hits_in pc_hits_0.txt child_work)" -eq 0 ]
    [ "$(hits_in "pc_hits_0.${pids[1]}.txt" child_work)" -gt 0 ]
    [ "$(hits_in "pc_hits_0.${pids[1]}.txt" own_work)" -eq 0 ]
}

@test "a child without samples leaves no file" {
    profiled family idle idle idle idle idle idle idle idle
    # A tick may find a few of them at work.
    [ "$(find . -type f | wc -l)" -lt 18 ]
    run -1 grep ', 0 hits' pc_hits_*.txt
}

@test "after an exec the names go on with .PID and .PID.2, and no time counts twice" {
    pid=$(profiled family exec exec | uniq)
    [ "$(texts)" = "pc_hits_0.$pid.2.txt pc_hits_0.$pid.txt pc_hits_0.txt" ]
    hotline report --format json "pc_hits_0.$pid.2.hotline" >summary.json
    near "$(jq '[.. | objects | .user_s // empty, .system_s // empty][:2] | add' summary.json)" 0.06 0.03
}

@test "launchers are not sampled, and the first program they start has the plain name" {
    # shellcheck disable=SC2016
    mapfile -t pids < <(profiled bash -c 'for ((i = 0; i < 30000; i++)); do :; done; nice family; family; :')
    [ "$(texts)" = "pc_hits_0.${pids[1]}.txt pc_hits_0.txt" ]
    grep -q "pid ${pids[0]}," pc_hits_0.txt
}

@test "HOTLINE_SKIP adds to the launchers and takes from them" {
    HOTLINE_SKIP=family profiled family
    [ -z "$(ls -A)" ]
    HOTLINE_SKIP=-bash profiled bash -c :
    [ "$(texts)" = pc_hits_0.txt ]
}

@test "the process that calls MPI_Init takes the plain name from an earlier one" {
    mpicc -O2 -g "$PROGRAMS/pcontrol.c" -o ranked
    mpirun -n 1 -x ENABLE_PROF=1 -x LD_PRELOAD="$LIBRARY" sh -c 'family && ./ranked' >pid
    [ "$(hits_in pc_hits_0.txt while_resumed)" -gt 0 ]
    [ "$(hits_in "pc_hits_0.$(<pid).txt" own_work)" -gt 0 ]
}

@test "a rerun replaces a finished run's files, and leaves a running one's alone" {
    profiled family
    second=$(profiled family)
    [ "$(texts)" = pc_hits_0.txt ]
    grep -q "pid $second," pc_hits_0.txt

    mkfifo gate
    setsid env ENABLE_PROF=1 LD_PRELOAD="$LIBRARY" cat gate 3>&- &
    running=$!
    eventually test ! -e pc_hits_0.txt
    third=$(profiled family)
    echo >gate
    wait $running
    grep -q "pid $running," pc_hits_0.txt
    [ "$(hits_in "pc_hits_0.$third.txt" own_work)" -gt 0 ]
}
