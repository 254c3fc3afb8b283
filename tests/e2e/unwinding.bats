# The unwinder alone, on stacks whose frames are known and against independent judges.
load common
load unwinding

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    with_unwinder "$BUILD" gcc -O2 -shared -fPIC -Wl,-z,now "$SOURCES/second_opinion.c" -o second_opinion.so
    gcc -O2 "$SOURCES/refusing_reads.c" -o refusing_reads
}

REFUSING_READS=$BATS_FILE_TMPDIR/refusing_reads
SECOND_OPINION=LD_PRELOAD=$BATS_FILE_TMPDIR/second_opinion.so

needs_x86_64() {
    [ "$(uname -m)" = x86_64 ] || skip "only x86-64 lets a program step through itself"
}

@test "stacks are whole and true through threads, handlers, coroutines and odd frames" {
    local flags
    for flags in "gcc -O0" "gcc -O2 -no-pie" "clang -O2 -fuse-ld=lld"; do
        # shellcheck disable=SC2086 # several words
        with_unwinder "$BUILD" $flags "$SOURCES/own_stacks.c" -o own_stacks
        passes_scenarios ./own_stacks
    done
    passes_scenarios "$REFUSING_READS" ./own_stacks
}

@test "so they are in static programs" {
    with_unwinder "$BUILD" gcc -O2 -static -Wl,--eh-frame-hdr "$SOURCES/own_stacks.c" -o static
    passes_scenarios ./static
    with_unwinder "$BUILD" gcc -O2 -static-pie "$SOURCES/own_stacks.c" -o static_pie
    passes_scenarios ./static_pie
}

@test "so they are in code without unwind tables" {
    with_unwinder "$BUILD" gcc -O2 -fno-asynchronous-unwind-tables -fno-unwind-tables "$SOURCES/own_stacks.c" -o bare
    # There, a function that never returns cannot be followed to its return.
    EXCEPT=main_ended passes_scenarios ./bare
}

@test "a blocked thread's stack is found from its PC and stack pointer" {
    local flags
    for flags in "gcc -O0" "gcc -O2" "gcc -O2 -fno-omit-frame-pointer" "clang -O0"; do
        # shellcheck disable=SC2086 # several words
        with_unwinder "$BUILD" $flags "$SOURCES/blocked_stacks.c" -o blocked_stacks
        passes_scenarios ./blocked_stacks
    done
    passes_scenarios "$REFUSING_READS" ./blocked_stacks
}

@test "modules are found and told apart however they were loaded" {
    build_plugins gcc
    with_unwinder "$BUILD" gcc -O2 "$SOURCES/loaded_modules.c" -o loaded_modules
    passes_scenarios ./loaded_modules
    EXCEPT='thousands|racing_unload' passes_scenarios "$REFUSING_READS" ./loaded_modules
    loader=$(readelf -p .interp loaded_modules | grep -o '/.*')
    EXCEPT='thousands|racing_unload' passes_scenarios "$loader" ./loaded_modules
}

@test "the stack is whole and true at every instruction of stubs, kernels, generated code and the loader" {
    local flags
    needs_x86_64
    gcc -shared -x c /dev/null -o empty.so
    for flags in "gcc -O2 -fuse-ld=bfd" "clang -O2 -fuse-ld=lld"; do
        # shellcheck disable=SC2086 # several words
        with_unwinder "$BUILD" $flags -Wl,-z,lazy "$SOURCES/every_instruction.c" -o every_instruction
        run -0 ./every_instruction
        echo "$output"
        [ "$(figure steps)" -gt 10000 ]
        [ "$(figure wrong)" -eq 0 ]
        [ "$(figure cut)" -eq 0 ]
    done
}

@test "machine code is read as the compiler's tables describe it" {
    with_unwinder "$BUILD" gcc -O2 "$SOURCES/code_against_tables.c" -o code_against_tables
    reads_code_as_tables_do ./code_against_tables libc.so.6 qsort 101
    reads_code_as_tables_do ./code_against_tables libm.so.6 nan 101
}

@test "libgcc agrees at thousands of points in CPython" {
    agrees_with_libgcc env "$SECOND_OPINION" /usr/bin/python3 "$SOURCES/busy.py"
}

@test "libgcc agrees at thousands of points in LAMMPS" {
    agrees_with_libgcc env "$SECOND_OPINION" lmp -in "$PROGRAMS/in.melt" -var cells 10 -var steps 150 -log none -screen none
}

@test "libgcc agrees at thousands of points in a C++ program that throws" {
    g++ -O2 "$SOURCES/busy.cpp" -o busy
    agrees_with_libgcc env "$SECOND_OPINION" ./busy
}

@test "stacks are whole in OpenBLAS's kernels" {
    needs_conda openblas
    gcc -O2 "$SOURCES/multiplies.c" "$BUILD/conda/openblas/lib/libopenblas.so.0" -Wl,-rpath,"$BUILD/conda/openblas/lib" -o multiplies
    run -0 env OPENBLAS_NUM_THREADS=1 WITHOUT_LIBGCC=1 "$SECOND_OPINION" ./multiplies
    echo "$output"
    [ "$(figure samples)" -ge 300 ]
    [ $(($(figure whole) * 100)) -ge $(($(figure samples) * 99)) ]
}
