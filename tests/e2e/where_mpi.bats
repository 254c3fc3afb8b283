# shellcheck disable=SC2154 # live.bash sets job
load common
load live

MPIS=(openmpi mpich)

setup_file() {
    local flags
    read -ra flags <"$ROOT/mpi.flag"
    cd "$BATS_FILE_TMPDIR" || return
    for mpi in "${MPIS[@]}"; do
        "mpicc.$mpi" -O2 -g "$PROGRAMS/hang.c" -o "hang.$mpi"
        "mpicc.$mpi" -O2 -g "$PROGRAMS/mpi_stalls.c" -o "mpi_stalls.$mpi"
        "mpicc.$mpi" -O2 -g "$PROGRAMS/hang.c" -L"$BUILD/lib" "${flags[@]}" -o "hang.linked.$mpi"
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export OMPI_MCA_odls_base_sigkill_timeout=0
}

# launch MPI RANKS STATE: starts mpi_stalls.c with everything preloaded and sampling off.
launch() {
    stop
    start env LD_PRELOAD="$LIBRARY" "mpirun.$1" -n "$2" "$BATS_FILE_TMPDIR/mpi_stalls.$1" "$3"
    eventually has "$2" ready out
}

# The first call returns once every rank has run for a while, and so has reached its state.
ask() {
    hotline where --watch 0.1 "$job" >/dev/null
    run -0 hotline where --watch 0.4 "$job"
}

judge() {
    launch "$@"
    ask
}

pid_of_rank() {
    awk -v rank="$1" '$2 == rank { print $3 }' out
}

blames_rank_2_of_hang() {
    says "Rank 2 is the likely culprit: it is spinning in converge ($(at hang.c STUCK))"
    says "ranks 0-1,3 waiting in MPI_Allreduce main $(at hang.c WAITING) "
}

@test "hang.c: rank 2 is named, live and from the stacks that a signal to hotline run leaves" {
    for mpi in "${MPIS[@]}"; do
        start hotline run -o result "mpirun.$mpi" -n 4 "$BATS_FILE_TMPDIR/hang.$mpi"
        eventually has 1 "step 2" out
        ask
        says "4 of 4 ranks answered"
        blames_rank_2_of_hang
        run -1 grep -E "opal_|ompi_|MPID|ucp_" <<<"$output"

        kill -USR2 "$job"
        eventually has 1 "rank 2 thread 0: +#0 converge at $(at hang.c STUCK)" err
        eventually test -e result/pc_hits_0.stacks -a -e result/pc_hits_1.stacks \
            -a -e result/pc_hits_2.stacks -a -e result/pc_hits_3.stacks
        run -0 hotline where result
        blames_rank_2_of_hang
        stop
    done
}

@test "hang.c, linked: every rank answers where, but only ENABLED_PROC answers USR1" {
    for mpi in "${MPIS[@]}"; do
        start env ENABLED_PROC=1,2 "mpirun.$mpi" -n 4 "$BATS_FILE_TMPDIR/hang.linked.$mpi"
        eventually has 1 "step 2" out
        kill -USR1 "$job"
        eventually has 2 "^hotline: rank [12] thread 0: pc " err
        ask
        blames_rank_2_of_hang
        run -1 grep "^hotline: rank [03]" err
        stop
    done
}

@test "--stuck-after names rank 2 of hang.c, outside the launcher or inside" {
    start hotline run --stuck-after 1 mpirun.mpich -n 4 "$BATS_FILE_TMPDIR/hang.mpich"
    eventually has 1 "Rank 2 is the likely culprit" err
    stop
    start mpirun.openmpi -n 4 hotline run --stuck-after 1 "$BATS_FILE_TMPDIR/hang.openmpi"
    eventually has 1 "Rank 2 is the likely culprit" err
    has 1 "4 of 4 ranks answered" err
}

@test "signals to a preloaded launcher reach the ranks and kill no wrapper" {
    # shellcheck disable=SC2016 # the wrapper expands it
    printf '#!/bin/bash\n"$@"\necho wrapper ended\n' >wrapper
    chmod +x wrapper
    for mpi in "${MPIS[@]}"; do
        start env LD_PRELOAD="$LIBRARY" ENABLED_PROC=0-1 "mpirun.$mpi" -n 3 \
            ./wrapper "$BATS_FILE_TMPDIR/mpi_stalls.$mpi" receive_first
        eventually has 3 ready out
        kill -USR1 "$job"
        eventually has 2 "^hotline: rank [01] thread 0: pc " err
        kill -USR2 "$job"
        eventually has 2 "#[0-9]+ receive_first at $(at mpi_stalls.c RECEIVES) " err
        run -0 hotline where --watch 0.2 "$job"
        says "3 of 3 ranks answered"
        run -1 grep -E "wrapper ended|^hotline: rank 2" out err
        stop
    done
}

@test "long dumps from several ranks never mix within a line" {
    gcc -O2 -g -pthread "$PROGRAMS/stalls.c" -lm -o stalls
    for mpi in "${MPIS[@]}"; do
        start env LD_PRELOAD="$LIBRARY" ENABLED_PROC=all "mpirun.$mpi" -n 3 ./stalls crowd
        eventually has 3 ready out
        kill -USR2 "$job"
        eventually has 1503 "#[0-9] wait_for_pipe at $(at stalls.c READS) .*\)$" err
        run -1 grep ".hotline: rank" err
        stop
    done
}

@test "two ranks that both receive first are a deadlock, and one rank alone can be asked" {
    for mpi in "${MPIS[@]}"; do
        judge "$mpi" 2 receive_first
        says "Deadlock: every rank waits to receive, and none is sending"
        says "ranks 0-1 waiting in MPI_Recv receive_first $(at mpi_stalls.c RECEIVES)"
    done
    run -0 hotline where --watch 0.2 "$(pid_of_rank 1)"
    says "1 of 2 ranks answered"
    accuses_nobody
}

@test "ranks that send first, or poll in vain, are blamed by those in a collective" {
    judge openmpi 3 send_first
    says "Deadlock on a send that no rank is receiving"
    says "Ranks 0-1 are the likely culprits"
    judge mpich 3 poll
    says "ranks 0-1 are in MPI_Test"
    says "Ranks 0-1 are the likely culprits"
}

@test "mismatched collectives are named, with the odd one out" {
    for mpi in "${MPIS[@]}"; do
        judge "$mpi" 3 mismatch
        says "mismatched collectives (rank 1 is in MPI_Barrier, ranks 0,2 are in MPI_Allreduce)"
        says "Rank 1 is the likely culprit"
        says "take_other_collective $(at mpi_stalls.c BARRIER)"
    done
}

@test "a rank that sleeps, locks itself in, or is stopped is the culprit" {
    judge openmpi 2 sleep
    says "Rank 1 is the likely culprit: it is blocked in "
    says "sleep, called from sleep_for_ever ($(at mpi_stalls.c SLEEPS))"
    judge mpich 2 lock_twice
    says "Rank 1 is the likely culprit, through a deadlock: thread 0 waits for a mutex that it"
    launch openmpi 2 only_barriers
    kill -STOP "$(pid_of_rank 1)"
    run hotline where --watch 0.5 "$job"
    kill -CONT "$(pid_of_rank 1)"
    says "Rank 1 is the likely culprit: it is stopped"
}

@test "a job that does nothing but communicate is making progress" {
    for mpi in "${MPIS[@]}"; do
        for state in ping_pong only_barriers; do
            judge "$mpi" 2 $state
            says "The job is making progress"
            accuses_nobody
        done
    done
}

@test "a rank in a long computation is waited for, but not accused" {
    judge mpich 2 compute_long
    says "Rank 0 waited in MPI all this time for rank 1. Rank 1 is computing in compute_long"
    accuses_nobody
}

@test "LAMMPS and the imbalanced stencil are making progress" {
    sed 's/^run.*/thermo_modify flush yes\nrun 1000000/' "$PROGRAMS/in.melt" >in.long
    start hotline run -o result mpirun.openmpi -n 2 lmp -in in.long -log lammps.log
    eventually grep -qs Step lammps.log
    ask
    says "The job is making progress"
    accuses_nobody
    run -0 hotline top --count 1 "$job"
    says "PairLJCut::compute"
    stop
    mpif90.mpich -O2 -g "$PROGRAMS/stencil.f90" -o stencil
    start hotline run -o result --stuck-after 0.5 mpirun.mpich -n 2 ./stencil
    wait "$job"
    run -1 grep "live view" err
}

@test "a rank outside ENABLED_PROC reports its own crash" {
    ulimit -S -c 0
    for mpi in "${MPIS[@]}"; do
        run ! env LD_PRELOAD="$LIBRARY" "mpirun.$mpi" -n 2 "$BATS_FILE_TMPDIR/mpi_stalls.$mpi" crash
        says "hotline: rank 1 thread 0: crashed in crash ($(at mpi_stalls.c CRASHES))"
    done
}
