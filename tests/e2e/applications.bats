#!/usr/bin/env bats
# Real MPI applications, from Debian's packages.
load jobs

# agrees_with_lammps SECTION FUNCTION OTHER_SECTION OTHER_FUNCTION: of the time in the two, the
# first has the same part in the profile as in LAMMPS's table, within four standard errors.
# That table is of wall time, so only parts that compute can be compared on a busy machine.
agrees_with_lammps() {
    local hits=() seconds=()
    while [ $# -gt 0 ]; do
        seconds+=("$(awk -v section="$1" '$1 == section && $2 == "|" { print $5 }' log)")
        hits+=("$(hotline report --by function --limit 0 --format json | jq --arg name "$2" \
            '[.rows[] | select(.function | test($name)) | .total_hits] | max')")
        shift 2
    done
    awk -v a="${seconds[0]}" -v b="${seconds[1]}" -v x="${hits[0]}" -v y="${hits[1]}" 'BEGIN {
        expected = a / (a + b); found = x / (x + y)
        error = sqrt(expected * (1 - expected) / (x + y))
        print "LAMMPS", expected, "hotline", found, "standard error", error
        exit !((found - expected) ^ 2 < (4 * error) ^ 2) }'
}

@test "LAMMPS: the shares agree with its own timing table" {
    hotline run mpirun.openmpi -n 2 lmp -in "$PROGRAMS/in.melt" -log log -screen none
    agrees_with_lammps Pair PairLJCut::compute Neigh Neighbor::build
    [ -z "$(finding hotline-lmp-001 rank-imbalance)" ]
    [[ $(finding hotline-lmp-001 no-debug-info) == *liblammps* ]]
}
