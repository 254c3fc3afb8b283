#!/usr/bin/env bats
# Jobs over two hosts, where the environment does not travel by itself.
# shellcheck disable=SC2016 # inner shells expand
load jobs

setup_file() {
    build_for_both job
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unshare --user --map-root-user --net true || lacks "needs user and network namespaces"
    OPEN_MPI=(mpirun.openmpi --mca plm_rsh_agent "$PWD/agent" -H "10.77.0.1,10.77.0.2" -n 2)
    MPICH=(mpirun.mpich -launcher ssh -launcher-exec "$PWD/agent" -localhost 10.77.0.1
        -hosts "10.77.0.1,10.77.0.2" -n 2)
}

on_two_hosts() {
    rm -rf hotline-*
    run -0 "$BATS_TEST_DIRNAME/two_hosts" "$@"
    one_summary "$output"
    [ "$(hotline report --format json | jq .hosts)" -eq 2 ]
    has_hits hotline-*-001/pc_hits_0.txt common_work
    has_hits hotline-*-001/pc_hits_1.txt common_work
}

@test "the launch agent drops the environment" {
    run -0 env DROPPED=no "$BATS_TEST_DIRNAME/two_hosts" "${OPEN_MPI[@]}" \
        sh -c 'echo $(hostname) ${DROPPED-yes}'
    [ "$(sort <<<"$output")" = $'alpha no\nbeta yes' ]
}

@test "Open MPI: both nestings reach the other host" {
    on_two_hosts hotline run "${OPEN_MPI[@]}" "$BIN/openmpi/job"
    on_two_hosts "${OPEN_MPI[@]}" hotline run "$BIN/openmpi/job"
}

@test "MPICH: both nestings reach the other host" {
    on_two_hosts hotline run "${MPICH[@]}" "$BIN/mpich/job"
    on_two_hosts "${MPICH[@]}" hotline run "$BIN/mpich/job"
}

@test "Open MPI: the user's own variables still travel, however they are named" {
    export MINE=1
    job=(sh -c '[ "$MINE" ] && exec $0' "$BIN/openmpi/job")
    on_two_hosts hotline run "${OPEN_MPI[@]}" -x MINE "${job[@]}"
    on_two_hosts hotline run "${OPEN_MPI[@]}" --mca mca_base_env_list MINE "${job[@]}"
    OMPI_MCA_mca_base_env_list=MINE on_two_hosts hotline run "${OPEN_MPI[@]}" "${job[@]}"
}

@test "Open MPI: mpirun inside a script reaches the other host" {
    echo "${OPEN_MPI[*]} --mca mca_base_env_list HOME $BIN/openmpi/job" >job.sh
    on_two_hosts hotline run sh job.sh
}

@test "Open MPI: a list of variables in a file of parameters is added to" {
    mkdir .openmpi
    echo 'mca_base_env_list = MINE=1' >.openmpi/mca-params.conf
    HOME=$PWD on_two_hosts hotline run "${OPEN_MPI[@]}" sh -c '[ "$MINE" ] && exec $0' "$BIN/openmpi/job"
}

@test "Open MPI: a tuning file keeps its variables, and the missing rank is named" {
    echo '-x MINE=1' >tuning
    run -0 "$BATS_TEST_DIRNAME/two_hosts" hotline run "${OPEN_MPI[@]}" --tune tuning \
        sh -c '[ "$MINE" ] && exec $0' "$BIN/openmpi/job"
    [[ $output == *"only 1 of 2 ranks"*"rank 1"* ]]
}
