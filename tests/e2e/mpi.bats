#!/usr/bin/env bats
# `hotline run` around MPI jobs and inside them, under both MPIs.
# shellcheck disable=SC2016,SC2154 # inner shells expand; `run` sets $stderr
load jobs

setup_file() {
    build_for_both job
    cc -O2 -g "$PROGRAMS/counts_signals.c" -o "$BIN/counts_signals"
    printf '#include "burn.h"\nint main(void) { BURN(0.03); }\n' >"$BIN/task.c"
    cc -O2 -g -I"$PROGRAMS" "$BIN/task.c" -o "$BIN/task"
}

teardown() {
    touch stop
}

# each_way CHECK RANKS ARGUMENT...: profiles job.c under both MPIs, with `hotline run` outside the
# launcher and inside it, each time in a folder of its own, and then calls CHECK.
each_way() {
    local check=$1 ranks=$2 mpi
    shift 2
    for mpi in openmpi mpich; do
        mkdir "$BATS_TEST_TMPDIR/$mpi-"{outside,inside}
        cd "$BATS_TEST_TMPDIR/$mpi-outside" || return
        run --separate-stderr hotline run "mpirun.$mpi" -n "$ranks" "$BIN/$mpi/job" "$@"
        echo "$PWD: $stderr"
        "$check"
        cd "$BATS_TEST_TMPDIR/$mpi-inside" || return
        run --separate-stderr "mpirun.$mpi" -n "$ranks" hotline run "$BIN/$mpi/job" "$@"
        echo "$PWD: $stderr"
        "$check"
    done
}

# all_ranks_in FOLDER COUNT FUNCTION
all_ranks_in() {
    for ((rank = 0; rank < $2; rank++)); do
        has_hits "$1/pc_hits_$rank.txt" "$3" || return
    done
}

ended_well() {
    [ "$status" -eq 0 ]
    [ "$output" = "3 ranks" ]
    one_summary "$stderr"
    [[ $stderr == *"job, 3 ranks"* ]]
    [ "$(ls -A)" = hotline-job-001 ]
    all_ranks_in hotline-job-001 3 common_work
}

failed_with_summary() {
    [ "$status" -ne 0 ]
    one_summary "$stderr"
    all_ranks_in hotline-job-001 2 common_work
}

lost_nothing() {
    [ "$(grep -c 'Next: hotline' <<<"$stderr")" -le 1 ]
    eventually all_ranks_in hotline-job-001 2 common_work
}

@test "a job ends in one folder and one summary" {
    each_way ended_well 3 even 0.05
}

@test "there is one summary when a rank crashes" {
    each_way failed_with_summary 2 crash 0.05
}

@test "there is one summary when all ranks end with an error" {
    each_way failed_with_summary 2 status 0.05
}

has_summary() {
    one_summary "$stderr"
    all_ranks_in hotline-job-001 2 common_work
}

@test "there is one summary when no rank calls MPI_Finalize" {
    each_way has_summary 2 unfinalized 0.05
}

@test "every rank has its text after MPI_Abort" {
    each_way lost_nothing 2 abort 0.05
}

@test "every rank has its text after one is killed along with its hotline run" {
    each_way lost_nothing 2 kill 0.05
}

@test "several executables share a folder, also through wrapper scripts" {
    printf '#!/bin/sh\ndate >/dev/null\n"$@"\nexit\n' >wrap.sh
    chmod +x wrap.sh
    for mpi in openmpi mpich; do
        cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXX")"
        cp "$BIN/$mpi/job" ocean
        cp "$BIN/$mpi/job" air
        run -0 mpirun.$mpi -n 1 hotline run ./ocean : -n 2 ../wrap.sh hotline run ../wrap.sh ./air
        one_summary "$output"
        [[ $output =~ (air \+ ocean|ocean \+ air),\ 3\ ranks ]]
        all_ranks_in hotline-*-001 3 common_work
        run -0 hotline run -o outside mpirun.$mpi -n 1 ./ocean : -n 1 ../wrap.sh ./air
        all_ranks_in outside 2 common_work
    done
}

@test "ranks without a profile are named, and nobody waits for them" {
    job=$BIN/mpich/job
    run -0 mpirun.mpich -n 1 hotline run "$job" : -n 2 "$job"
    one_summary "$output"
    [[ $output == *"only 1 of 3 ranks"*"ranks 1-2"* ]]
    run -0 hotline run mpirun.mpich -n 2 "$job" : -n 1 env -u LD_PRELOAD "$job"
    [[ $output == *"only 2 of 3 ranks"*"rank 2"* ]]
}

@test "--ranks picks the ranks that are sampled" {
    run -0 mpirun.mpich -n 3 hotline run --ranks 1 -o result "$BIN/mpich/job"
    one_summary "$output"
    [[ $output != *"arrived from only"* ]]
    [ "$(echo result/*.txt)" = result/pc_hits_1.txt ]
}

@test "ranks that were left out on request are not missing" {
    run -0 hotline run --ranks 0,2 -o result mpirun.mpich -n 3 "$BIN/mpich/job"
    [[ $output == *"2 of 3 ranks"*"ENABLED_PROC=0,2"* ]]
    [[ $output != *missing* ]]
    run -0 hotline diff --fail-above 10 result result
    run -1 hotline diff --fail-above 10 result result/pc_hits_0.hotline
    [[ $output == *"sampled different ranks"* ]]
    rm result/pc_hits_2.hotline
    run -0 hotline report result
    [[ $output == *"missing from this job of 3 ranks: rank 2"* ]]
}

@test "a rank that starts after the others have ended is waited for" {
    run -0 mpirun.mpich -n 2 sh -c \
        '[ $PMI_RANK = 0 ] || until grep -qs . hotline-*/.run && [ -e ended ]; do sleep 0.1; done
         hotline run sh -c "$0; touch ended"' "$BIN/task"
    one_summary "$output"
    [[ $output == *"2 ranks"* ]]
}

@test "two runs in one job, and two jobs into one -o, stay apart" {
    run -0 mpirun.mpich -n 2 sh -c 'hotline run $0 && hotline run $0' "$BIN/task"
    all_ranks_in hotline-task-001 2 main
    all_ranks_in hotline-task-002 2 main
    mpirun.mpich -n 3 hotline run -o result "$BIN/task"
    mpirun.mpich -n 2 hotline run -o result "$BIN/task"
    [ "$(echo result/*.txt)" = "$(echo result/pc_hits_{0,1}.txt)" ]
    all_ranks_in result/previous-001 3 main
}

@test "hotline run on both sides of the launcher reports once" {
    run -0 hotline run mpirun.mpich -n 2 hotline run "$BIN/mpich/job"
    one_summary "$output"
    [ "$(ls -A)" = hotline-job-001 ]
}

@test "ranks meet by the variables of Slurm, PMIx, PALS and Flux" {
    for variables in 'SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NTASKS=3 SLURM_PROCID' \
        'PMIX_NAMESPACE=n.1 PMIX_RANK' 'PALS_APID=a-b PMI_SIZE=3 PALS_RANKID' \
        'FLUX_JOB_ID=ƒ2b FLUX_JOB_SIZE=3 FLUX_TASK_RANK'; do
        cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXX")"
        pids=()
        for rank in 0 1 2; do
            # shellcheck disable=SC2086 # several variables
            env $variables=$rank hotline run "$BIN/counts_signals" 2>>err 3>&- &
            pids+=($!)
            eventually test -e "hotline-counts_signals-001/pc_hits_$rank.hotline"
        done
        touch stop
        wait "${pids[@]}"
        one_summary "$(cat err)"
        all_ranks_in hotline-counts_signals-001 3 main
    done
}

@test "a batch script is no rank, and srun is told to pass the variables on" {
    run -0 --separate-stderr env SLURM_JOB_ID=7 SLURM_NTASKS=64 SLURM_PROCID=0 SLURM_EXPORT_ENV=NONE \
        timeout 4 hotline run printenv SLURM_EXPORT_ENV
    [[ $output == LD_PRELOAD,*,OUT_PATTERN,*HOTLINE_RUN* ]]
}

# signals_arrive_once COMMAND...: it starts two ranks of counts_signals.
signals_arrive_once() {
    cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXX")" || return
    "$@" 2>err 3>&- &
    local job=$!
    eventually test -e heard.0 -a -e heard.1
    kill -USR1 $job
    eventually heard heard.0 U
    eventually heard heard.1 U
    if [[ $* != mpirun.mpich* ]]; then # USR2 is hydra's own end
        kill -USR2 $job
        eventually grep -q 'rank 0.*counts_signals.c:' err
        eventually grep -q 'rank 1.*counts_signals.c:' err
    fi
    sleep 0.1
    touch stop
    wait $job
    [ "$(cat heard.0 heard.1)" = UU ]
    one_summary "$(cat err)"
}

@test "dump signals reach each rank once and kill nothing" {
    for mpi in openmpi mpich; do
        signals_arrive_once hotline run mpirun.$mpi -n 2 "$BIN/counts_signals"
        signals_arrive_once hotline run sh -c "mpirun.$mpi -n 2 $BIN/counts_signals; exit"
        signals_arrive_once mpirun.$mpi -n 2 hotline run "$BIN/counts_signals"
    done
}

# ends_by_sigterm COMMAND...
ends_by_sigterm() {
    cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXX")" || return
    "$@" 2>err 3>&- &
    local job=$!
    eventually test -e heard.0 -a -e heard.1
    kill -TERM $job
    wait $job || true
    eventually all_ranks_in hotline-counts_signals-001 2 main
    one_summary "$(cat err)"
}

@test "a job that is cancelled has its summary" {
    for mpi in openmpi mpich; do
        ends_by_sigterm hotline run mpirun.$mpi -n 2 "$BIN/counts_signals"
        ends_by_sigterm mpirun.$mpi -n 2 hotline run "$BIN/counts_signals"
    done
}

@test "--stuck-after gives one verdict, on either side of the launcher" {
    mpicc.mpich -O2 -g "$PROGRAMS/hang.c" -o hang
    for command in "hotline run --stuck-after 0.5 mpirun.mpich -n 2" \
        "mpirun.mpich -n 2 hotline run --stuck-after 0.5"; do
        $command ./hang >/dev/null 2>err 3>&- &
        job=$!
        eventually grep -q 'Rank 1 is the likely culprit' err || stuck=no
        kill $job
        wait $job || true
        [ "${stuck-yes}" = yes ]
        [ "$(grep -c 'has been stuck' err)" -eq 1 ]
        rm err
    done
}

@test "a program that ran before the job does not stand in for a missing rank" {
    gcc -O2 -I"$PROGRAMS" -x c - -o prepare <<<'#include "burn.h"
        int main(void) { BURN(0.1); }'
    run -0 hotline run sh -c "./prepare; mpirun.mpich -n 1 $BIN/mpich/job : -n 1 env -u LD_PRELOAD $BIN/mpich/job"
    [[ $output == *"only 1 of 2 ranks"*"rank 1"* ]]
}

@test "the commands in docs/mpi.md and the manual page work, with hydra standing in for srun" {
    cp "$BIN/mpich/job" app
    mkdir bin
    printf '#!/bin/sh\nexec mpirun.mpich "$@"\n' >bin/mpirun
    printf '#!/bin/sh\nexec mpirun.mpich -n 2 "$@"\n' >bin/srun
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
    sh -ec "$(doc_block docs/mpi.md sh)"
    run -0 hotline report job.hotline
    [[ $output == *"app, 2 ranks"* ]]
    sed -n '/^\.SH EXAMPLES/,/^\.fi/ { /^hotline/ s/\\-/-/gp }' "$ROOT/docs/hotline.1.in" >examples
    grep '^hotline diff' examples
    sh -e examples
    doc_block docs/mpi.md bash >job.sh
    SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=256 bash job.sh
    all_ranks_in profile-7 2 common_work
}
