# Builds the programs of tests/programs/unwind on the unwinder alone, and runs their scenarios.
# shellcheck disable=SC2154 # bats sets output and status

SOURCES=$PROGRAMS/unwind

# with_unwinder BUILD COMPILER [ARGUMENT...]: compiles with the objects of the build folder BUILD.
with_unwinder() {
    "${@:2}" -std=gnu11 -D_GNU_SOURCE -I"$ROOT/lib" "$1"/runtime/lib/runtime/{arch/*,unwind/*,auxiliary}.o \
        -pthread -ldl -lrt -lm
}

# build_plugins COMPILER...: makes the libraries that loaded_modules asks for.
build_plugins() {
    local plugin=("$@" -O2 -shared -fPIC "$SOURCES/plugin.c")
    "${plugin[@]}" -Wl,--build-id=0x0a0b0c0d,-z,separate-code -o small.so
    "${plugin[@]}" -DFRAME=400 -Wl,--build-id=0x01020304,-z,separate-code -o large.so
    "${plugin[@]}" -Wl,--build-id=none -o small_no_id.so
    "${plugin[@]}" -DFRAME=400 -Wl,--build-id=none -o large_no_id.so
    "${plugin[@]}" -Wl,-Ttext-segment=0x30000000 -o prelinked.so
    "${plugin[@]}" -Wl,-z,max-page-size=0x400000 -o wide.so
    "${plugin[@]}" -nostdlib -Wl,--build-id=none,-T,"$SOURCES/headless.ld" -o headless.so
}

# passes_scenarios COMMAND...: all that the program lists, but for those that match $EXCEPT.
passes_scenarios() {
    local name names
    names=$("$@" | grep -Evx "${EXCEPT:-}")
    for name in $names; do
        echo "$* $name"
        run timeout 60 "$@" "$name"
        echo "$output"
        [ "$status $output" = "0 ok" ]
    done
}

# figure NAME: the number after that word in $output.
figure() {
    grep -Eo "\b$1 [0-9]+" <<<"$output" | tail -1 | cut -d' ' -f2
}

# agrees_with_libgcc COMMAND...: it runs with second_opinion.so.
agrees_with_libgcc() {
    run -0 timeout 100 "$@"
    echo "$output"
    [ "$(figure compared)" -ge 1000 ]
    [ "$(figure different)" -eq 0 ]
    [ $(($(figure whole) * 100)) -ge $(($(figure samples) * 99)) ]
}

# reads_code_as_tables_do COMMAND...: it runs code_against_tables.
reads_code_as_tables_do() {
    run -0 "$@"
    echo "$output"
    [ "$(figure found)" -eq "$(figure entries)" ]
    [ "$(figure misread)" -eq 0 ]
    [ $(($(figure traced) * 100)) -ge $(($(figure tried) * 85)) ]
    # A call that never returns can lead into another function's cold part, and longjmp is no return.
    [ $(($(figure contradicted) * 200)) -le "$(figure traced)" ]
}
