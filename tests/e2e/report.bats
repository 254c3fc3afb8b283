#!/usr/bin/env bats
# The summary, tables, trees and callers of real runs.
load common
load views

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export RESULTS=$PWD CALLS=$PWD/calls-result JOB=$PWD/job-result
    g++ -O2 -g "$PROGRAMS/known_calls.cpp" -o calls
    hotline run -o "$CALLS" ./calls 2>run.err
    mpif90 -O3 -g "$PROGRAMS/stencil.f90" -o stencil
    hotline run -o "$JOB" mpirun -n 2 ./stencil 4000
}

@test "the summary fits a screen and has every figure" {
    COLUMNS=80 run -0 hotline report "$CALLS"
    [ "${#lines[@]}" -le 24 ]
    for wanted in 'calls, 1 thread, .* elapsed, [0-9]+ samples at [0-9,]+ Hz' 'CPU time .*user .*system' \
        'off the CPU' 'useful work .*spinning .*overhead' 'Cores .* busy.*peak memory' \
        '[5-9][0-9].[0-9]% .*Grid::relax .*known_calls.cpp.* calls' 'good to \+-' '100% whole' \
        'Own cost' 'Saved in .* KB' 'Next: hotline '; do
        tr -s '\n ' ' ' <<<"$output" | grep -E -- "$wanted"
    done
    [[ $output == *"on $(uname -n)"*"$(uname -r)"* ]]
    grep 'Grid::relax' "$RESULTS/run.err"
    holds '(.cpu_s | about(0.4)) and .hotspots[0].function == "physics::Grid::relax"' report "$CALLS"
}

@test "functions have self and total time, inlined or recursive" {
    holds '(row("physics::Grid::relax").total_s | about(0.3)) and
           (row("inlined_step").total_s | about(0.1)) and
           row("descend").total_s == row("inlined_step").total_s and row("descend").self_s == 0 and
           (([.rows[].self_s] | add) - .sampled_s | near(0; 1e-6))' report --by function "$CALLS"
    holds ".rows[0].line == $(line_of RELAX)" report --by line "$CALLS"
    holds '.rows[0].module == "calls"' report --by module "$CALLS"
    holds '.rows[0].function == "physics::Grid::relax" and .rows[0].arithmetic != null' report --by loop "$CALLS"
    holds '.rows[0].thread == 0 and .rows[0].self_percent == 100' report --by thread "$CALLS"
}

@test "rows can be sorted and limited, and names had in full" {
    holds '[.rows[].total_s] | . == (sort | reverse)' report --sort total "$CALLS"
    holds '[.rows[].function] | . == sort' report --sort name "$CALLS"
    holds '.rows | length == 1' report --limit 1 "$CALLS"
    run -0 hotline report --by function "$CALLS"
    [[ $output != *std::map* ]]
    COLUMNS=80 run -0 hotline report --by function --full-names "$CALLS"
    [[ $output == *'physics::Grid<std::map<'*'>::relax(double, '* ]]
}

@test "every table is CSV with a header, and fits a narrow screen" {
    for by in function line loop module thread rank region mpi wait; do
        hotline report --by $by --format csv "$JOB" -o table.csv
        python3 -c 'import csv; rows = list(csv.reader(open("table.csv")))
assert {"self_s", "total_s"} <= set(rows[0]) and {len(row) for row in rows} == {len(rows[0])}'
        [ "$(COLUMNS=80 hotline report --by $by "$JOB" | wc -L)" -le 80 ]
    done
    run -0 hotline report --by line --format csv "$CALLS"
    [[ ${lines[0]} == function,full_name,module,file,line,self_s,total_s,* ]]
}

@test "tables over ranks name the rank with the most" {
    holds 'row("residual") | .max_rank == 1 and .min_s < .mean_s and .mean_s < .max_s' report --by function "$JOB"
    holds '[.rows[].rank] == [0, 1] and .rows[0].work_s < .rows[1].work_s and .rows[0].mpi_s > 0' report --by rank "$JOB"
    holds '[.rows[].rank] == [1]' report --by rank --rank 1 "$JOB"
    holds "row(\"MPI_Allreduce\") | .line == $(grep -n '! WAIT' "$PROGRAMS/stencil.f90" | cut -d: -f1)" \
        report --by mpi "$JOB"
    run -0 hotline report "$JOB"
    [[ $output == *'rank 0 '*'rank 1 '*MPI_Allreduce* ]]
}

@test "the summary names a damaged rank" {
    cp -r "$JOB" damaged
    truncate -s 100 damaged/pc_hits_1.hotline
    run -0 --separate-stderr hotline report damaged
    [[ $output == *'1 of 2 ranks'*'! '*pc_hits_1.hotline* ]]
}

@test "a view never overwrites a profile" {
    cp "$CALLS/pc_hits_0.hotline" .
    run -2 hotline report -o pc_hits_0.hotline "$CALLS"
    run -2 hotline html -o pc_hits_0.hotline "$CALLS"
    cmp pc_hits_0.hotline "$CALLS/pc_hits_0.hotline"
}

@test "trees go from main down, and from the hot function up" {
    holds '[.rows[] | select(.function | test("main|relax|descend|step")) | [.depth, .function]] ==
           [[0, "main"], [1, "physics::Grid::relax"], [1, "descend"], [2, "inlined_step"]]' tree "$CALLS"
    holds '[.rows[0:2][] | [.depth, .function]] == [[0, "physics::Grid::relax"], [1, "main"]] and
           (.rows[0].self_s | about(0.3))' tree --bottom-up "$CALLS"
    run -0 hotline tree --depth 2 "$CALLS"
    [[ $output == *'main'*'|-physics::Grid::relax'*'-descend'* ]]
    [[ $output != *inlined_step* ]]
}

@test "callers gives the calling lines, and lists the candidates for an unclear name" {
    holds "row(\"main\") | .role == \"caller\" and .line == $(line_of CALL_RELAX)" callers relax "$CALLS"
    run -0 hotline callers DESC "$CALLS"
    [[ $output == *callers*"known_calls.cpp:$(line_of RECURSION)"*callees*inlined_step* ]]
    run -1 hotline callers e "$CALLS"
    [[ $output == *'name one of them'*Grid::relax*descend* ]]
    run -1 hotline callers desecnd "$CALLS"
    [[ $output == *"no sampled function matches 'desecnd'; did you mean 'descend'"* ]]
}

@test "regions have time, count and mean" {
    gcc -O2 -g -pthread -I"$ROOT/include" "$PROGRAMS/regions.c" -o regions
    run -0 hotline run -o result ./regions nest
    [[ $output == *solve/step* ]]
    holds '.rows[] | select(.region == "solve/step") |
           .count == 10 and .per_visit_s >= 0.02 and (.total_s | about(0.2))' report --by region result
    hotline report --by region result | grep -E '^  solve/step +10 '
}

@test "blocked time is shown apart from CPU time" {
    gcc -O2 -g -pthread "$PROGRAMS/blocks_and_computes.c" -o blocks
    hotline run --wall -o result ./blocks
    holds 'row("wait_in_sleep") | .blocked_total_s > 0.2 and .total_s < 0.02' report --by function result
    run -0 hotline report --by wait result
    [[ $output == *Blocked:*usleep*wait_in_sleep* ]]
}

@test "a profile of events shows counts, not seconds" {
    gcc -O2 -g "$PROGRAMS/page_faults.c" -o faults
    hotline run --event page-faults -o result ./faults || lacks "perf events are denied"
    holds '.rows[0] | .function == "touch_many" and (.self_events | near(30000; 1500)) and (has("self_s") | not)' \
        report --by line result
    run -0 hotline report --by line result
    [[ ${lines[0]} == *' page-faults in '* ]]
    [[ $output != *' ms '* ]]
}

@test "a result reads without its binary, and users' text stays text" {
    name=$'=sum(\e[2J\xff,"x'
    cp "$RESULTS/calls" "$name"
    hotline run -o result "./$name" 0.05
    rm "$name"
    hotline report result >text
    hotline report --by module result >>text
    grep -a 'inlined_step' text
    run ! grep -a $'\e' text
    hotline report --by module --format csv result | grep -a "^\"'=sum("
    holds '.rows[0].module | startswith("=sum(")' report --by module result
}

@test "colour is for terminals alone" {
    export TERM=xterm
    script -qec "hotline report $CALLS" /dev/null </dev/null | grep $'\e\\['
    NO_COLOR=1 script -qec "hotline report $CALLS" /dev/null </dev/null >plain
    hotline report "$CALLS" >>plain
    run ! grep $'\e' plain
}

@test "a closed pipe is quiet, and a full disk is a failure" {
    for disposition in SIG_DFL SIG_IGN; do
        python3 -c "import os, signal, sys; signal.signal(signal.SIGPIPE, signal.$disposition)
r, w = os.pipe(); os.close(r); os.dup2(w, 1); os.execvp('hotline', sys.argv[1:])" hotline tree "$CALLS" 2>err || true
        [ ! -s err ]
    done
    run -1 bash -c "hotline report $CALLS >/dev/full"
    [[ $output == *'No space left'* ]]
}

@test "the commands in docs/reports.md run" {
    cp -r "$JOB" hotline-stencil-001
    cp -r "$JOB" hotline-stencil-002
    doc_block docs/reports.md sh >commands
    bash -ex commands
}
