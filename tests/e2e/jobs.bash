# What the tests of `hotline run` and of MPI jobs share.
load common

# build_for_both NAME: compiles the C program for each MPI, as $BIN/openmpi/NAME and $BIN/mpich/NAME.
export BIN=$BATS_FILE_TMPDIR
build_for_both() {
    local mpi
    for mpi in openmpi mpich; do
        mkdir -p "$BIN/$mpi"
        "mpicc.$mpi" -O2 -g "$PROGRAMS/$1.c" -o "$BIN/$mpi/$1"
    done
}

# Open MPI would look for fast networks first, which takes longer than these jobs.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_mtl=^ofi,psm,psm2 OMPI_MCA_osc=^ucx

# Tests may share their cores, where polling would take most of the time.
export OMPI_MCA_mpi_yield_when_idle=1

# line_of MARK FILE: the number of the line in a test program that ends in MARK.
line_of() {
    grep -n " $1\$" "$PROGRAMS/$2" | cut -d: -f1
}

# one_summary TEXT: there is exactly one summary in it.
one_summary() {
    [ "$(grep -c 'Next: hotline' <<<"$1")" -eq 1 ]
}

# has_hits FILE FUNCTION: the pc_hits text has a row in the function.
has_hits() {
    grep -q "^0x.* $2\$" "$1"
}

# finding RESULT KIND: the summary's findings of that kind, as JSON.
finding() {
    hotline report "$1" --format json | jq -c --arg kind "$2" '.findings[] | select(.kind == $kind)'
}

# heard FILE TEXT: counts_signals.c has noted exactly these signals.
heard() {
    [ "$(cat "$1")" = "$2" ]
}
