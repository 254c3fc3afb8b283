# shellcheck disable=SC2154 # live.bash sets program
load common
load live

setup_file() {
    build_every_way crashes
}

# crashes WAY HOW SIGNAL: the program dies by SIGNAL, and says so once.
crashes() {
    way_in "$1" crashes
    rm -rf result
    ulimit -S -c 0
    run "-$((128 + $(kill -l "$3")))" "${program[@]}" "$2"
    [ "$(grep -c "crashed with SIG$3" <<<"$output")" -eq 1 ]
}

@test "each fatal signal gives its line, the stack and the other threads, by every way in" {
    local signals=(SEGV BUS ABRT)
    [ "$(uname -m)" != x86_64 ] || signals+=(FPE ILL)
    for way in run preloaded linked static; do
        for signal in "${signals[@]}"; do
            crashes $way "${signal,,}" "$signal"
            says "${signal,,} at $(at crashes.c "$signal") "
            says "main at $(at crashes.c CALLS) "
            grep -q "^hotline: rank 0 thread 1: .* stand_by" <<<"$output"
        done
    done
}

@test "the report has the cause, the address and the source line, and leaves no file" {
    crashes preloaded segv SEGV
    says "at address 0x28, most likely a null pointer"
    says "| *bad_pointer = 1;"
    [ -z "$(ls)" ]
}

@test "a call through a wild pointer names the caller" {
    crashes preloaded wild_call SEGV
    says "wild_call at $(at crashes.c WILD_CALL) "
}

@test "a stack overflow is reported in a few lines, in any thread" {
    for way in preloaded linked static; do
        for how in overflow overflow_in_thread; do
            crashes $way $how SEGV
            says "most likely a stack overflow"
            says "recurse at $(at crashes.c RECURSES) "
            [ ${#lines[@]} -lt 40 ]
        done
    done
}

@test "a corrupt heap does not stop the report" {
    for way in preloaded static; do
        crashes $way corrupt_heap ABRT
        says "corrupt_heap at $(at crashes.c CORRUPT_HEAP) "
    done
}

@test "a sampled program leaves its profile, and stacks that where reads" {
    ENABLE_PROF=1 crashes preloaded segv SEGV
    grep -q main pc_hits_0.txt
    run -0 hotline where .
    says "Thread 0 crashed in segv ($(at crashes.c SEGV))"
}

@test "a program that recovers hears nothing" {
    for way in preloaded linked static; do
        way_in $way crashes
        run -0 "${program[@]}" recover
        [ "$output" = ok ]
    done
}

@test "the program's own handler runs, and the report still gives the original fault" {
    for way in preloaded linked static; do
        crashes $way own_handler SEGV
        [ "${lines[0]}" = "own handler" ]
        says "at address 0x28"
        says "crashed in segv ($(at crashes.c SEGV))"
    done
}

@test "libgfortran's handler still prints its backtrace" {
    gfortran -g "$PROGRAMS/crash.f90" -o crash
    ulimit -S -c 0
    run -139 env LD_PRELOAD="$LIBRARY" ./crash
    says "Program received signal SIGSEGV"
    says "crashed in crash ($(at crash.f90 SEGV))"
}

@test "the core dump is made, and shows the fault" {
    [[ $(</proc/sys/kernel/core_pattern) == core* ]] || skip "cores do not go to the current folder"
    ulimit -c unlimited || skip "cores are not allowed"
    way_in preloaded crashes
    run -139 "${program[@]}" segv
    run eu-stack --core core* --executable "$BATS_FILE_TMPDIR/crashes"
    [[ ${lines[2]} == "#0 "*" segv" ]]
}
