#!/usr/bin/env bats
# Serial programs through each way in, and what the runtime may depend on.
load common
load hits

# build_and_run WAY COMPILER ARGUMENT...: leaves the text in pc_hits_0.txt.
build_and_run() {
    local way=$1 flags=()
    shift
    if [ "$way" = linked ] || [ "$way" = static ]; then
        read -ra flags <"$ROOT/serial.flag"
    fi
    if [ "$way" = static ]; then
        flags+=(-static)
    fi
    "$@" -O2 -g -pthread -I"$PROGRAMS" -L"$BUILD/lib" "${flags[@]}" -o app 2>build.log
    rm -rf pc_hits_* result
    case $way in
    preloaded) profiled ./app ;;
    run) hotline run -o result ./app && cp result/pc_hits_0.txt . ;;
    *) env PATH=/usr/bin:/bin ENABLE_PROF=1 ./app ;;
    esac
}

each_way_finds_the_lines() {
    for way in preloaded linked static run; do
        build_and_run "$way" "$@" "$PROGRAMS/three_to_one.c" -x none
        cat pc_hits_0.txt
        [ "$(hits_in pc_hits_0.txt "three_to_one.c: +$(line_of HEAVIER three_to_one.c): +heavier")" -gt 0 ]
        [ "$(hits_in pc_hits_0.txt "three_to_one.c: +$(line_of LIGHTER three_to_one.c): +lighter")" -gt 0 ]
    done
}

@test "C, by every way in" {
    each_way_finds_the_lines gcc
}

@test "C++, by every way in" {
    each_way_finds_the_lines g++ -x c++
}

@test "Fortran with OpenMP, by every way in" {
    for way in preloaded linked static run; do
        build_and_run "$way" gfortran -fopenmp -fno-inline "$ROOT/tests/hosts/openmp_team.f90"
        [ "$(hits_in pc_hits_0.txt 'openmp_team.f90.*leader_kernel')" -gt 0 ]
        [ "$(hits_in pc_hits_0.txt 'openmp_team.f90.*follower_kernel')" -gt 0 ]
    done
}

@test "every form of main gets its arguments and gives its status" {
    read -ra flags <"$ROOT/serial.flag"
    for main in 'int main(void) { return 7; }' \
        'void exit(int); void main() { exit(7); }' \
        'int main(int n, char **v, char **e) { return n + *v[1] - 48 + (e != v + n + 1); }'; do
        gcc -w -x c - -x none -L"$BUILD/lib" "${flags[@]}" -o app <<<"$main"
        run -7 env ENABLE_PROF=1 ./app 5
        grep -q '^# hotline rank 0, pid ' pc_hits_0.txt
        rm pc_hits_0.txt
    done
}

@test "a 3:1 split is measured as one, and the total agrees with getrusage" {
    gcc -O2 -g -pthread "$PROGRAMS/three_to_one.c" -o app
    total=$(profiled ./app 0.3)
    hotline report --by function --format csv --limit 0 pc_hits_0.hotline >table.csv
    hits=$(hits_in pc_hits_0.txt)
    near "$(csv_value self_s function '' <table.csv)" "$total" "0.02 * $total"
    near "$(csv_value total_s function heavier <table.csv) / $total" 0.75 "4 * sqrt(0.75 * 0.25 / $hits)"
}

@test "linked and preloaded at once, one copy works" {
    build_and_run linked gcc "$PROGRAMS/three_to_one.c"
    rm pc_hits_*
    run -0 profiled VERBOSE=1 ./app
    [ "$(grep -c ': sampling$' <<<"$output")" -eq 1 ]
    [ "$(echo pc_hits_*)" = "pc_hits_0.hotline pc_hits_0.txt" ]
}

@test "the flag files are those that the list of wrappers gives" {
    make -s -C "$ROOT" flags FLAG_FOLDER="$PWD"
    cmp serial.flag "$ROOT/serial.flag"
    cmp mpi.flag "$ROOT/mpi.flag"
}

@test "the library needs libc alone, and exports none of its insides" {
    run -1 grep -vE '\[(libc|libdl|librt|libpthread|ld-linux.*)\.so' <(readelf -d "$LIBRARY" | grep NEEDED)
    run -1 grep ' hl_' <(nm -D "$LIBRARY" && nm -g "$BUILD"/lib/libhotline*.a)
}

@test "the signal path calls only safe functions" {
    safe='mem(chr|rchr|cmp|cpy|move|set|mem)|str(n?len|n?cmp|r?chr|cspn|str)|bcmp|clock_gettime|sched_getcpu'
    safe+='|syscall|__sigaction|__errno_location|__libc_current_sigrtm(in|ax)|pthread_self'
    safe+='|__stack_chk_(fail|guard)|__udivti3|__aarch64_.*'
    # Of these, only the address is taken, or they are used at the start.
    data='_r_debug|_DYNAMIC|_GLOBAL_OFFSET_TABLE_|__libc_stack_end|__ehdr_start|__(start|stop)_hotline_wrappers|abort|makecontext'
    # Only these two run outside handlers.
    mapfile -t objects < <(find "$BUILD/runtime/lib" -name '*.o' -not -name lifecycle.o -not -name auxiliary.o)
    nm -u "${objects[@]}" | awk 'NF == 2 && $2 !~ /^hl_/ { print $2 }' | sort -u >used
    grep -qx clock_gettime used
    run -1 grep -vxE "$safe|$data" used
}
