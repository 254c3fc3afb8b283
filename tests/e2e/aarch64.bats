# The runtime on aarch64, under qemu-user. Its profiles are read by this machine's command.
# shellcheck disable=SC2154 # live.bash sets job
load common
load hits
load live
load portable
load unwinding

CROSS=$BUILD/aarch64
CC=aarch64-linux-gnu-gcc
# The standard algorithm of pointer authentication is very slow to emulate.
QEMU=(qemu-aarch64 -cpu "max,pauth-impdef=on" -L /usr/aarch64-linux-gnu)
PRELOADED=("${QEMU[@]}" -E "ENABLE_PROF=1,LD_PRELOAD=$CROSS/lib/libhotline.so")

setup_file() {
    build_into "$CROSS" CC=$CC runtime
    ln -sfn ../bin "$CROSS/bin"
}

# hosts_pass MODES [HOST...]
hosts_pass() {
    HOTLINE_TEST_BUILD=$CROSS "$ROOT/tests/hosts/check.py" --cross aarch64-linux-gnu- \
        --emulator "${QEMU[*]}" --modes "$@"
}

@test "the runtime builds as docs/portability.md shows" {
    (cd "$ROOT" && sh -ec "$(doc_block docs/portability.md sh)")
    readelf -h "$ROOT/build/aarch64/lib/libhotline.so" | grep AArch64
}

@test "stacks are whole with and without frame pointers, tables, signed returns and SVE" {
    local flags
    for flags in "-O0" "-O2 -fomit-frame-pointer" "-O2 -mbranch-protection=pac-ret+leaf+b-key -march=armv8.3-a+sve" \
        "-O2 -static -Wl,--eh-frame-hdr -mbranch-protection=standard"; do
        # shellcheck disable=SC2086 # several words
        with_unwinder "$CROSS" $CC $flags "$SOURCES/own_stacks.c" -o own_stacks
        passes_scenarios "${QEMU[@]}" ./own_stacks
    done
    with_unwinder "$CROSS" $CC -O2 -fno-asynchronous-unwind-tables -fno-unwind-tables "$SOURCES/own_stacks.c" -o bare
    # The frame of stack_use is dropped by an addition of two registers, which is not followed.
    EXCEPT='main_ended|stack_use' passes_scenarios "${QEMU[@]}" ./bare
}

@test "modules are found and told apart" {
    build_plugins $CC
    with_unwinder "$CROSS" $CC -O2 "$SOURCES/loaded_modules.c" -o loaded_modules
    # Without process_vm_readv, which qemu lacks, a read can lose its race with an unloading.
    EXCEPT='thousands|racing_unload' passes_scenarios "${QEMU[@]}" ./loaded_modules
}

@test "machine code is read as the compiler's tables describe it" {
    with_unwinder "$CROSS" $CC -O2 "$SOURCES/code_against_tables.c" -o code_against_tables
    reads_code_as_tables_do "${QEMU[@]}" ./code_against_tables libc.so.6 qsort 151
}

@test "libgcc agrees at thousands of points in a C++ program that throws" {
    with_unwinder "$CROSS" $CC -O2 -shared -fPIC -Wl,-z,now "$SOURCES/second_opinion.c" -o second_opinion.so
    aarch64-linux-gnu-g++ -O2 -mbranch-protection=standard -DROUNDS=80000 "$SOURCES/busy.cpp" -o busy
    # libgcc crashes on the wrong table of the loader's lazy binding.
    agrees_with_libgcc "${QEMU[@]}" -E LD_BIND_NOW=1,LD_PRELOAD=./second_opinion.so ./busy
}

@test "a profile gets its names, lines and stacks on another kind of CPU, by every way in" {
    local way flags
    read -ra flags <"$ROOT/serial.flag"
    aarch64-linux-gnu-gfortran -O2 -g -fopenmp -fno-inline "$PROGRAMS/portable/layers.f90" -o layers
    "${PRELOADED[@]}" ./layers
    hotline resolve .
    has_whole_layers layers.f90
    for way in -pie -static; do
        $CC -O2 -g -fopenmp $way "$PROGRAMS/portable/layers.c" -L"$CROSS/lib" "${flags[@]}" -o layers
        ENABLE_PROF=1 "${QEMU[@]}" ./layers
        hotline resolve .
        has_whole_layers layers.c
    done
}

@test "a sampled loop is labelled NEON or SVE" {
    $CC -O3 -g "$PROGRAMS/portable/vectors.c" -o neon
    OUT_PATTERN=neon.d/hits.txt "${PRELOADED[@]}" ./neon
    hotline report --by loop neon.d | grep 'vectors.c.*scale.*NEON'

    $CC -O3 -g -march=armv8.2-a+sve "$PROGRAMS/portable/vectors.c" -o sve
    OUT_PATTERN=sve.d/hits.txt "${PRELOADED[@]}" ./sve
    hotline report --by loop sve.d | grep 'vectors.c.*scale.*SVE'
}

# frame_at PROGRAM SOURCE MARK FILE: a frame that FILE gives as an offset lies on the marked line.
frame_at() {
    sed -nE "s/.* #[0-9]+ .*\/$1\+(0x[0-9a-f]+).*/\1/p" "$4" | llvm-symbolizer --obj "$1" | grep -F "/$(at "$2" "$3"):"
}

@test "a dump gives the stack of an endless loop, and the program runs on" {
    $CC -O2 -g -mbranch-protection=standard -pthread "$PROGRAMS/stalls.c" -lm -o stalls
    start "${PRELOADED[@]}" ./stalls spin
    eventually has 1 ready out
    kill -USR1 "$job"
    eventually has 1 'thread 0: pc 0x[0-9a-f]+ /.*stalls\+0x[0-9a-f]+ running' err
    kill -USR2 "$job"
    eventually frame_at stalls stalls.c SPINS err
    eventually frame_at stalls stalls.c CALLS_SPIN err
    release
}

@test "a crash gives its line and its callers, and ends as it would have" {
    $CC -O2 -g -mbranch-protection=standard -pthread "$PROGRAMS/crashes.c" -o crashes
    ulimit -S -c 0
    run -139 "${PRELOADED[@]}" ./crashes segv
    says "crashed with SIGSEGV"
    echo "$output" >report
    frame_at crashes crashes.c SEGV report
    frame_at crashes crashes.c CALLS report
}

# In two parts, to stay well within a test's time limit.
@test "the host programs that an emulator can judge pass, a to l" {
    hosts_pass preloaded "$ROOT"/tests/hosts/[a-l]*.c
}

@test "the host programs that an emulator can judge pass, m to z" {
    hosts_pass preloaded "$ROOT"/tests/hosts/[m-z]*.{c,cpp,f90}
}

@test "some of them pass linked and static too" {
    hosts_pass linked,static forks_workers openmp_team small_sigaltstack throws_exceptions
}
