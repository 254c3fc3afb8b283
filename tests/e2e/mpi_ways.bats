#!/usr/bin/env bats
# Every language and binding of MPI, through each of the three ways in.
load jobs

# check_texts FOLDER SOURCE: both ranks have both threads' lines.
check_texts() {
    local rank mark
    for rank in 0 1; do
        for mark in MAIN WORKER; do
            eventually grep -Eqs " $2: +$(line_of $mark "$2"):" "$1/pc_hits_$rank.txt" || return
        done
    done
}

# through_every_way MPI COMPILER SOURCE FLAG...
through_every_way() {
    local mpi=$1 source=$3 launch=("mpirun.$1" -n 2) ending
    local compile=("$2.$mpi" -O2 -g -fopenmp)
    shift 3
    "${compile[@]}" "$@" -c "$PROGRAMS/$source" -o hybrid.o
    "${compile[@]}" hybrid.o -o plain
    # shellcheck disable=SC2046 # the file holds several flags
    "${compile[@]}" hybrid.o -L"$BUILD/lib" $(cat "$ROOT/mpi.flag") -o linked
    export ENABLE_PROF=1 ENABLED_PROC=ALL OMP_WAIT_POLICY=passive

    for ending in "" unfinalized; do
        local folder=$mpi$ending
        # A launcher takes a missing MPI_Finalize for a failure.
        OUT_PATTERN=$folder-preload/pc_hits_%d.txt "${launch[@]}" \
            env LD_PRELOAD="$LIBRARY" ./plain $ending || [ "$ending" ]
        check_texts "$folder-preload" "$source"
        OUT_PATTERN=$folder-linked/pc_hits_%d.txt "${launch[@]}" ./linked $ending || [ "$ending" ]
        check_texts "$folder-linked" "$source"
        hotline run -o "$folder-run" "${launch[@]}" ./plain $ending || [ "$ending" ]
        check_texts "$folder-run" "$source"
    done
}

under_both() {
    through_every_way openmpi "$@"
    through_every_way mpich "$@"
}

@test "C" {
    under_both mpicc hybrid.c
}

@test "C++" {
    under_both mpicxx hybrid.c -x c++
}

@test "Fortran with mpif.h" {
    under_both mpif90 hybrid.F90
}

@test "Fortran with use mpi" {
    under_both mpif90 hybrid.F90 -DUSE_MPI
}

@test "Fortran with use mpi_f08" {
    under_both mpif90 hybrid.F90 -DUSE_MPI_F08
}
