# shellcheck disable=SC2154 # live.bash sets job
load common
load live

setup_file() {
    build_every_way stalls
}

# judge WAY STATE: runs where on stalls.c in that state.
judge() {
    stop
    stall "$1" "$2"
    run -0 hotline where --watch 0.4 "$job"
}

@test "a loop that repeats itself is spinning, by every way in" {
    for way in run preloaded linked static; do
        judge $way spin
        says "Thread 0 is spinning in wait_for_flag ($(at stalls.c SPINS))"
        says "while (!released) {}"
        release
    done
}

@test "a loop with no way out is spinning, although it counts" {
    judge preloaded count_for_ever
    says "Thread 0 is spinning in count_for_ever"
}

@test "an iteration that has settled is spinning, and a wait for a file is blocked" {
    judge preloaded iterate
    says "Thread 0 is spinning in iterate"
    judge preloaded await_file
    says "The job only sleeps"
    says "called from await_file"
}

@test "work is progress, be it one long loop, calls into libc, reading, or mostly sleep" {
    for state in compute allocate copy doze; do
        judge preloaded $state
        says "The job is making progress"
        accuses_nobody
        release
    done
}

@test "a system call that does not return is blocked" {
    for way in preloaded static; do
        judge $way block
        says "Nothing is moving"
        says "read, called from wait_for_pipe ($(at stalls.c READS))"
        release
    done
}

@test "a lock cycle is named, thread by thread" {
    for way in run linked static; do
        judge $way lock_cycle
        says "Deadlock in a lock cycle: thread 2 waits for a mutex held by thread 1, which waits"
        says "take_both_locks $(at stalls.c SECOND_LOCK)"
        says "waits for thread 2 to end"
    done
}

@test "a lock cycle is found without optimisation, beside work, and through a read-write lock" {
    gcc -O0 -g -pthread "$PROGRAMS/stalls.c" -lm -o "$BATS_FILE_TMPDIR/unoptimised"
    start env LD_PRELOAD="$LIBRARY" "$BATS_FILE_TMPDIR/unoptimised" lock_cycle_beside_work
    eventually has 1 ready out
    run -0 hotline where --watch 0.4 "$job"
    says "Deadlock in a lock cycle"
    judge preloaded rwlock_cycle
    says "thread 0 waits for a read-write lock held by thread 1, which waits for a mutex held by"
}

@test "a lock that is taken twice, or was never given back, is a deadlock" {
    judge preloaded lock_twice
    says "Deadlock: thread 0 waits for a mutex that it holds itself"
    judge preloaded abandon_lock
    says "is not in the process any more"
}

@test "threads in one place are one group" {
    judge preloaded crowd
    says "threads 1-500 blocked in read"
    [ ${#lines[@]} -lt 20 ]
    release
}

@test "a thread that cannot answer leaves the verdict open" {
    judge preloaded deaf
    says "thread 1 did not answer"
    accuses_nobody
}

@test "a process without the library is not signalled" {
    start "$BATS_FILE_TMPDIR/stalls" block
    eventually has 1 ready out
    run -1 hotline where "$job"
    says "has hotline's library"
    release
}

@test "what is not a job gets a clear error" {
    run -1 hotline where 2147483647
    says "there is no process 2147483647"
    run -1 hotline where .
    says "no stacks"
    echo junk >junk.stacks
    run -1 hotline where .
    says junk.stacks
    run -2 hotline top
    stall preloaded block
    kill -STOP "$job"
    run -1 hotline where --watch 0.1 "$job"
    kill -CONT "$job"
    says "is stopped"
}

@test "it takes no privilege, and only the user's own processes" {
    [ "$(id -u)" -eq 0 ] || skip "only root can become another user"
    place=$(mktemp -d /tmp/hotline-test.XXXXXX)
    cp "$BUILD/bin/hotline" "$BATS_FILE_TMPDIR/stalls.static" "$place"
    chmod 755 "$place"
    nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    start "${nobody[@]}" "$place/stalls.static" lock_cycle
    eventually has 1 ready out
    own=$("${nobody[@]}" "$place/hotline" where --watch 0.3 "$job" 2>&1) || true
    run hotline where "$job"
    rm -r "$place"
    [[ $own == *"Deadlock in a lock cycle"* ]]
    [ "$status" -eq 1 ]
    says "belongs to another user"
}

@test "the stacks that a dump leaves tell spinning from progress" {
    stall preloaded spin
    kill -USR2 "$job"
    eventually test -e pc_hits_0.stacks
    run -0 hotline where .
    says "Thread 0 is spinning in wait_for_flag"
    release
    stall preloaded compute
    kill -USR2 "$job"
    eventually test -e pc_hits_0.stacks
    run -0 hotline where
    says "The job is making progress"
    release
}

@test "--stuck-after speaks once about a deadlock, and leaves the job running" {
    start hotline run --stuck-after 0.4 "$BATS_FILE_TMPDIR/stalls" lock_cycle
    eventually has 1 "Deadlock in a lock cycle" err
    sleep 0.6
    [ "$(grep -c "has been stuck" err)" -eq 1 ]
    kill -0 "$job"
}

@test "--stuck-after says nothing about a job that moves" {
    for state in compute doze; do
        start hotline run --stuck-after 0.4 "$BATS_FILE_TMPDIR/stalls" $state
        eventually has 1 ready out
        sleep 1.2
        release
        run -1 grep -E "stuck|live view" err
    done
}

@test "top shows the hottest line, whether or not the profile is a mapped file" {
    for storage in mapped memory; do
        HOTLINE_STORAGE=$storage stall run spin
        run -0 hotline top --count 2 --interval 0.3 "$job"
        [ "$(grep -c "^hotline: stalls" <<<"$output")" -eq 2 ]
        grep -qE "^ +(9[0-9]|100)\.[0-9]% .* wait_for_flag +$(at stalls.c SPINS) +while" <<<"$output"
        release
    done
}

@test "top says when the job is not sampled, and ends with a job that is" {
    stall preloaded block
    run -1 hotline top "$job"
    says "not being sampled"
    release
    ENABLE_PROF=1 stall linked compute
    hotline top --interval 0.1 "$job" >table 3>&- &
    top=$!
    eventually has 1 compute table
    release
    wait $top
}

@test "on a terminal top redraws in place, and q puts the terminal back" {
    stall run spin
    press_q() {
        eventually has 2 wait_for_flag screen >&2
        printf q
        eventually has 1 icanon screen >&2
    }
    touch screen
    press_q | script -qefc "hotline top --interval 0.1 $job && stty -a" screen
    grep -q $'\e\[H' screen
    grep -q ' icanon' screen
    release
}
