#!/usr/bin/env bats
# The API, in C, Fortran and ITT's terms; pauses and windows.
load common
load hits

setup_file() {
    gcc -O2 -g -pthread -I"$ROOT/include" "$PROGRAMS/regions.c" -o "$BATS_FILE_TMPDIR/regions"
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

# of_region COLUMN NAME [PATH]
of_region() {
    hotline report --by region --format csv --limit 0 "${3:-.}" | csv_value "$1" region "$2"
}

only_resumed_work_is_seen() {
    # A signal that was on its way may land on either side of the call.
    [ "$(hits_in "$1" while_paused)" -le 1 ]
    [ "$(hits_in "$1" while_resumed)" -gt 1 ]
}

@test "the header is clean in C89 and C++, and its calls do nothing without the library" {
    gcc -std=c89 -pedantic -Wall -Wextra -Werror -fsyntax-only -x c - <<<"#include \"$ROOT/include/hotline.h\""
    g++ -pedantic -Wall -Wextra -Wold-style-cast -Werror -fsyntax-only -x c++ - <<<"#include \"$ROOT/include/hotline.h\""
    [ "$(regions misuse)" = ok ]
    [ -z "$(ls -A)" ]
}

@test "regions nest per thread, with their time and count" {
    profiled regions nest
    near "$(of_region count step)" 10 0
    near "$(of_region count 'left open')" 1 0
    near "$(of_region total_s step)" 0.2 0.04
    near "$(of_region total_s setup)" 0.1 0.03
    near "$(of_region self_s solve)" 0 0.02
    near "$(of_region total_s nap)" 0 0.02
    near "$(of_region elapsed_s nap)" 5.1 5
    hotline report | grep -q solve
}

@test "--region filters a view, inner regions included" {
    profiled regions nest
    run -0 hotline report --by function --region solve
    [[ $output == *in_step* ]]
    [[ $output != *in_worker* ]]
}

@test "unbalanced, deep, nameless and countless regions do no harm" {
    [ "$(profiled regions misuse)" = ok ]
    near "$(of_region count brief)" 1000000 0
    near "$(of_region total_s setup)" 0.1 0.03
    [ "$(stat -c %s pc_hits_0.hotline)" -lt 200000 ]
}

@test "the API is found in linked, static and fixed-address programs" {
    read -ra flags <"$ROOT/serial.flag"
    for mode in -pie -static; do
        gcc -O2 -g -pthread -I"$ROOT/include" "$PROGRAMS/regions.c" "$mode" -L"$BUILD/lib" "${flags[@]}" -o app
        ENABLE_PROF=1 ./app pause
        only_resumed_work_is_seen pc_hits_0.txt
    done
    gcc -O2 -g -pthread -I"$ROOT/include" "$PROGRAMS/regions.c" -fno-pie -no-pie -o app
    profiled ./app pause
    only_resumed_work_is_seen pc_hits_0.txt
}

@test "--start-paused waits for hotline_resume" {
    hotline run -o result --start-paused regions
    only_resumed_work_is_seen result/pc_hits_0.txt
}

@test "--delay and --duration profile a window" {
    gcc -O2 -g -pthread "$PROGRAMS/three_to_one.c" -o app
    hotline run -o result --delay 0.3 --duration 200ms ./app 0.25
    hotline report --by function --format csv result >window.csv
    near "$(csv_value self_s function '' <window.csv)" 0.12 0.11
    run -0 hotline report --by function --format csv --to 0.29 result
    near "$(csv_value self_s function '' <<<"$output")" 0 0
}

@test "hotline_dump prints the stack and refreshes the text" {
    run -0 profiled regions dump
    [[ $output == *"regions.c:$(line_of DUMP regions.c)"* ]]
}

@test "the Fortran module works with and without the library" {
    gfortran -O2 -g -std=f2008 -Wall -Werror "$ROOT/include/hotline.f90" "$PROGRAMS/regions.f90" -o app
    [ "$(./app)" = ok ]
    profiled ./app
    near "$(of_region count sweep)" 5 0
    near "$(of_region total_s sweep)" 0.1 0.04
    near "$(of_region total_s unseen)" 0 0
}

@test "MPI_Pcontrol pauses and resumes, in Open MPI and MPICH" {
    for mpi in openmpi mpich; do
        "mpicc.$mpi" -O2 -g "$PROGRAMS/pcontrol.c" -o app
        profiled "mpirun.$mpi" -n 1 ./app
        only_resumed_work_is_seen pc_hits_0.txt
    done
}

@test "a program annotated for VTune works unchanged" {
    needs_conda itt
    read -ra flags <"$ROOT/serial.flag"
    compile=(gcc -O2 -g -I"$BUILD/conda/itt/include" "$PROGRAMS/annotated_for_vtune.c" "$BUILD/conda/itt/lib/libittnotify.a")
    "${compile[@]}" -o plain
    "${compile[@]}" -L"$BUILD/lib" "${flags[@]}" -o linked
    hotline run -o by_run ./plain
    OUT_PATTERN=preloaded/pc_hits_%d.txt profiled ./plain
    OUT_PATTERN=by_link/pc_hits_%d.txt ENABLE_PROF=1 ./linked
    for result in by_run preloaded by_link; do
        only_resumed_work_is_seen $result/pc_hits_0.txt
        near "$(of_region count solver $result)" 3 0
        near "$(of_region count assemble $result)" 1 0
        near "$(of_region count factor $result)" 2 0
        hotline report --by thread $result | grep -q 'the conductor of it all'
    done
}

@test "the manual's example runs" {
    doc_block docs/regions.md c >steps.c
    run -0 env PREFIX="$ROOT" bash -e <(doc_block docs/regions.md sh)
    [[ $output == *steps.c:* ]]
    near "$(of_region count step hotline-steps-001)" 100 0
}
