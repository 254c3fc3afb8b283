#!/usr/bin/env bats
# The summary's findings, on programs whose faults are known, and on real applications.
load jobs

setup_file() {
    build_for_both job
    cd "$BIN" || return
    mpif90.openmpi -O2 -g -fopenmp "$PROGRAMS/stencil.f90" -o stencil
    gcc -O2 -g -fopenmp "$PROGRAMS/team.c" -o team-gcc
    clang -O2 -g -fopenmp "$PROGRAMS/team.c" -o team-clang
}

# holds RESULT KIND FILTER: there is such a finding, and the jq filter is true of it.
holds() {
    finding "$1" "$2" | tee /dev/stderr | jq -e "$3" | grep -q true
}

has_none() {
    local found
    found=$(finding "$1" "$2")
    [ -z "$found" ]
}

# cites ROLE FUNCTION LINE: a filter for `holds`.
cites() {
    echo "any(.evidence[]; .role == \"$1\" and .function == \"$2\" and .first_line == $3)"
}

@test "the stencil's two planted faults are found, and its vector loop is left alone" {
    OMP_NUM_THREADS=1 hotline run -o result mpirun.openmpi -n 2 "$BIN/stencil" 20000
    holds result rank-imbalance '.ranks == "1" and any(.evidence[]; .function == "residual")'
    holds result rank-imbalance '.saving_s > 0 and .saving_core_hours > 0'
    holds result scalar-loop '.evidence[0] | .function == "residual" and .last_line == 45'
    [ "$(finding result scalar-loop | wc -l)" -eq 1 ]
}

@test "an uneven job: who, where, who waits, and the saving" {
    # The last of three ranks works for 0.45 s and the others for 0.15 s: the mean is 0.25 s.
    hotline run -o result mpirun.mpich -n 3 "$BIN/mpich/job" uneven 0.15
    holds result rank-imbalance '.ranks == "2" and (.saving_s - 0.2 | fabs) < 0.04'
    holds result rank-imbalance '(.saving_core_hours * 3600 / .saving_s - 3 | fabs) < 0.01'
    holds result rank-imbalance "$(cites "extra work" extra_work "$(line_of EXTRA job.c)")"
    holds result rank-imbalance "$(cites waiting main "$(line_of WAIT job.c)")"
}

@test "a balanced job gets no imbalance, also on too few cores, which is pointed out" {
    core=$(taskset -cp $$ | grep -o '[0-9]*$')
    for mpi in openmpi mpich; do
        taskset -c "$core" hotline run -o $mpi mpirun.$mpi -n 3 "$BIN/$mpi/job" even 0.15
        has_none $mpi rank-imbalance
        holds $mpi shared-cores ".ranks == \"0-2\" and (.headline | test(\"share core $core\"))"
    done
}

@test "ranks with a core each share none" {
    [ "$(nproc)" -ge 2 ] || skip "needs two cores"
    hotline run -o result mpirun.mpich -bind-to hwthread -n 2 "$BIN/mpich/job" even 0.15
    has_none result shared-cores
}

@test "ranks that take turns at being slowest are uneven; ranks with different tasks are not" {
    # On one core, other load slows both ranks alike, and so makes neither wait.
    core=$(taskset -cp $$ | grep -o '[0-9]*$')
    taskset -c "$core" hotline run -o turns mpirun.mpich -n 2 "$BIN/mpich/job" turns 0.15
    holds turns rank-imbalance '.headline | test("in one phase")'
    taskset -c "$core" hotline run -o roles mpirun.mpich -n 2 "$BIN/mpich/job" roles 0.15
    has_none roles rank-imbalance
}

@test "uneven OpenMP threads are found, whether the others spin or sleep" {
    for compiler in gcc clang; do
        for policy in active passive; do
            OMP_NUM_THREADS=2 OMP_WAIT_POLICY=$policy hotline run -o result "$BIN/team-$compiler" uneven
            holds result thread-imbalance '.headline | test("^Thread 1 computes .* thread 0")'
            holds result thread-imbalance "$(cites "extra work" extra_work "$(line_of EXTRA team.c)")"
        done
    done
}

@test "serial code between parallel regions is told from uneven threads" {
    OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive hotline run -o result "$BIN/team-gcc" serial
    holds result thread-imbalance '.advice | test("outside the parallel regions")'
}

@test "even threads get no finding, nor does a dynamic schedule on uneven cores" {
    for compiler in gcc clang; do
        for behaviour in even dynamic; do
            OMP_NUM_THREADS=2 hotline run -o result "$BIN/team-$compiler" $behaviour
            has_none result thread-imbalance
        done
    done
}

@test "threads that are bound to one core are pointed out, and spread ones are not" {
    [ "$(nproc)" -ge 2 ] || skip "needs two cores"
    export OMP_NUM_THREADS=2 OMP_PLACES=threads OMP_WAIT_POLICY=passive
    OMP_PROC_BIND=master hotline run -o together "$BIN/team-gcc"
    holds together shared-cores '.headline | test("^2 threads share core")'
    OMP_PROC_BIND=spread hotline run -o apart "$BIN/team-gcc"
    has_none apart shared-cores
}

@test "a scalar loop is found though every sample has skidded onto its branch" {
    gcc -O2 -g "$PROGRAMS/loops.c" -o loops
    branch=$(objdump --disassemble=chain loops | awk '/addsd|fmadd/ { seen = 1 }
        seen && /\t(j|b\.)/ { sub(":", "", $1); print $1; exit }')
    yes "$branch" | head -200 | "$ROOT/tests/e2e/plant_hits.py" loops planted.hotline
    holds planted.hotline scalar-loop '.evidence[0].function == "chain"'
    hotline report --format json planted.hotline | grep -E '"vectorised_percent": *0'
}

@test "the summary of an MPI job with findings fits 30 lines of 80 columns" {
    hotline run -o result mpirun.mpich -n 2 "$BIN/mpich/job" uneven 0.15
    COLUMNS=80 run -0 --keep-empty-lines hotline report result
    [ "${#lines[@]}" -le 30 ]
    [[ $output == *'uneven work'* ]]
}
