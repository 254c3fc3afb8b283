#!/usr/bin/env bats
# Time in real MPI and OpenMP runtimes goes to the call that the user wrote.
load common
load views

# line_with TEXT PROGRAM: the first line that holds TEXT.
line_with() {
    grep -nF -m1 "$1" "$PROGRAMS/$2" | cut -d: -f1
}

# check_binding MPI BINDING
check_binding() {
    "mpif90.$1" -O2 -g "-DBINDING=$2" "$PROGRAMS/waits_in_bindings.F90" -o waits
    OMPI_MCA_mpi_yield_when_idle=0 hotline run -o result "mpirun.$1" -n 2 ./waits
    for call in MPI_Barrier MPI_Allreduce MPI_Bcast; do
        holds "row(\"$call\").line == $(line_with "$call" waits_in_bindings.F90)" \
            report result --rank 0 --by mpi
    done
    holds 'row("MPI_Wait").caller == "waits"' report result --rank 0 --by mpi
    holds 'all(.rows[]; (.function | test("^MPI_[A-Z][a-z_]*[a-z]$")) or .caller != "waits")' \
        report result --by mpi
}

@test "Open MPI: every Fortran binding's calls have their C names and their lines" {
    for binding in 1 2 3; do
        check_binding openmpi $binding
    done
}

@test "MPICH: every Fortran binding's calls have their C names and their lines" {
    for binding in 1 2 3; do
        check_binding mpich $binding
    done
}

@test "a reduction operator is the user's work" {
    for mpi in openmpi mpich; do
        "mpicc.$mpi" -O2 -g "$PROGRAMS/reduces_slowly.c" -o reduces
        hotline run -o result "mpirun.$mpi" -n 1 ./reduces
        holds '.work_s > 0.25' report result
        holds 'row("MPI_Reduce_local") | .total_s > 0.25 and .self_s < 0.05' \
            report result --by function
    done
}

# check_team COMPILER FLAG...
check_team() {
    "$1" -O2 -g -fopenmp "$PROGRAMS/waits_for_threads.c" "${@:2}" -o waits
    OMP_WAIT_POLICY=active KMP_USE_YIELD=0 hotline run -o result ./waits
    holds '.work_s | about(0.45) or near(0.45; 0.1)' report result
    holds 'all(.findings[]; .kind != "no-debug-info")' report result
    holds '.work_s + .openmp_overhead_s < 0.03 and .openmp_wait_s > 0 and .locks_s > 0' \
        report result --thread 1
    holds "any(.rows[]; .function == \"[OpenMP barrier]\"
                        and .line == $(line_with 'omp barrier' waits_for_threads.c))" \
        report result --thread 1 --by wait
}

@test "waits in libgomp, which is stripped, are no work" {
    check_team gcc
}

@test "waits in libomp are no work" {
    check_team clang
}

@test "waits in a static program are no work" {
    read -ra flags <"$ROOT/serial.flag"
    check_team gcc -static "-L$BUILD/lib" "${flags[@]}"
}
