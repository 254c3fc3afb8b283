# shellcheck disable=SC2154 # live.bash sets job
load common
load live

TAG='^hotline: rank 0 thread'
PC='pc 0x[0-9a-f]+ /[^ ]+\+0x[0-9a-f]+'

setup_file() {
    build_every_way stalls
}

@test "USR1 gives the PC and USR2 the stack of an endless loop, by every way in" {
    for way in run preloaded linked static; do
        stall $way spin
        kill -USR1 "$job"
        eventually has 1 "$TAG 0: $PC running" err
        kill -USR2 "$job"
        eventually has 1 "$TAG 0: +#0 wait_for_flag at $(at stalls.c SPINS) " err
        eventually has 1 "$TAG 0: +#1 spin at $(at stalls.c CALLS_SPIN) " err
        release
    done
}

@test "the PC is the run-time address, and the offset is what addr2line takes" {
    stall preloaded spin
    kill -USR2 "$job"
    eventually has 1 "#0 wait_for_flag" err
    read -r pc module offset < <(sed -nE 's/.* pc (0x[^ ]+) (.*)\+(0x[^ ]+) .*/\1 \2 \3/p' err)
    [[ $(addr2line -e "$module" "$offset") == *"$(at stalls.c SPINS)"* ]]
    base=$(grep -m 1 "$module" "/proc/$job/maps" | cut -d- -f1)
    [ $((pc)) -eq $((0x$base + offset)) ]
}

@test "USR2 refreshes the text of a sampled program that is still running" {
    ENABLE_PROF=1 stall preloaded spin
    refreshed() {
        kill -USR2 "$job"
        sleep 0.1
        grep -qs wait_for_flag pc_hits_0.txt
    }
    eventually refreshed
    release
}

@test "a dump of a mutex deadlock says who holds what" {
    for way in preloaded static; do
        stall $way lock_cycle
        eventually hotline where --watch 0.1 "$job"
        kill -USR2 "$job"
        eventually has 2 "$TAG [12]: +#[0-9] take_both_locks at $(at stalls.c SECOND_LOCK) " err
        has 1 "$TAG 1: blocked in .*pthread_mutex_lock.* held by thread 2" err
        stop
    done
}

@test "a blocking call goes on after a dump" {
    for way in preloaded linked; do
        stall $way block
        eventually grep -q '^State:.S' "/proc/$job/status"
        kill -USR2 "$job"
        eventually has 1 "$TAG 0: blocked in .*read.*wait_for_pipe \($(at stalls.c READS)\)" err
        release
    done
}

@test "sleeps and polls last as long as the program asked" {
    for way in preloaded linked static; do
        stall $way nap
        for count in $(seq 12); do
            kill -USR1 "$job"
            eventually has "$count" "$TAG 0: $PC" err
            sleep 0.03
        done
        release
    done
}

@test "a thread in a system call is not woken at all" {
    stall preloaded raw_poll
    eventually grep -qs '^State:.S' "/proc/$job"/task/*/status
    kill -USR2 "$job"
    eventually has 1 "$TAG 1: +#[0-9] poll_by_system_call at $(at stalls.c POLLS) " err
    hotline where --watch 0.2 "$job"
    release
}

@test "500 threads each get a line and a stack" {
    stall preloaded crowd
    kill -USR1 "$job"
    eventually has 501 "$TAG [0-9]+: $PC" err
    [ "$(cut -d: -f2 err | sort -u | wc -l)" -eq 501 ]
    kill -USR2 "$job"
    eventually has 501 "#[0-9] wait_for_pipe at $(at stalls.c READS) " err
    release
}

@test "far more running threads than cores all answer" {
    stall preloaded busy_crowd
    kill -USR2 "$job"
    eventually has 41 "$TAG [0-9]+: (running|blocked) in " err
    release
}

@test "a thread that cannot answer is listed, and holds nobody up" {
    stall preloaded deaf
    kill -USR1 "$job"
    eventually has 1 "$TAG 1: did not answer" err
    has 1 "$TAG 0: $PC" err
    release
}

@test "a program whose main thread has ended still answers" {
    stall preloaded lose_main_thread
    kill -USR2 "$job"
    eventually has 1 "$TAG 1: +#0 wait_for_flag" err
    run -0 hotline where --watch 0.3 "$job"
    says "Thread 1 is spinning"
    release
}

@test "a storm of 1,000 signals inside malloc changes nothing, and every line is whole" {
    for way in run preloaded static; do
        stall $way allocate
        for _ in $(seq 100); do
            for signal in USR1 USR2 USR1 USR2 USR1 USR2 USR1 USR2 USR1 USR2; do
                kill -$signal "$job"
            done
            sleep 0.002
        done
        eventually has 1 "#[0-9]+ allocate at stalls.c" err
        release
        [ $way = run ] || run -1 grep -vE "$TAG 0: " err
    done
}

@test "a thread that is busy with one dump is shown at its own line by the next" {
    # shellcheck disable=SC2016 # the script expands them
    printf '#!/bin/sh\n[ "$1" = dump ] || { touch resolving; sleep 1; }\nexec hotline "$@"\n' >slow
    chmod +x slow
    ENABLE_PROF=1 HOTLINE_BIN=./slow stall preloaded lock_cycle_beside_work
    kill -USR2 "$job"
    eventually test -e resolving
    kill -USR1 "$job"
    eventually has 2 "$TAG 0: $PC" err
    run -1 grep libhotline err
}

@test "a program with its own handler keeps the signal, and still answers where" {
    for way in run preloaded linked; do
        stall $way own_handler
        kill -USR1 "$job"
        run -0 hotline where --watch 0.3 "$job"
        says "wait_for_flag"
        release
        run -1 grep -E "$PC" err
    done
}

@test "HOTLINE_DUMP_SIGNALS picks other signals, and leaves the usual ones alone" {
    HOTLINE_DUMP_SIGNALS=RTMIN+3,URG stall preloaded spin
    kill -RTMIN+3 "$job"
    eventually has 1 "$PC" err
    kill -URG "$job"
    eventually has 1 "#0 wait_for_flag" err
    kill -USR1 "$job"
    ending=0
    wait "$job" || ending=$?
    [ $ending -eq $((128 + $(kill -l USR1))) ]
}

@test "without the command, USR2 gives the stack as addresses" {
    HOTLINE_BIN=/bin/false stall preloaded spin
    kill -USR2 "$job"
    eventually has 1 "$TAG 0: +#1 .*/stalls\+0x" err
    offset=$(sed -nE 's/.*#1 .*\+(0x.*)/\1/p' err)
    [[ $(addr2line -e "$BATS_FILE_TMPDIR/stalls" "$offset") == *"$(at stalls.c CALLS_SPIN)"* ]]
    release
}
