#!/usr/bin/env bats
# Real MPI applications, from Debian's packages.
load jobs

# agrees_with_lammps SECTION FUNCTION OTHER_SECTION OTHER_FUNCTION: of the time in the two, the
# first has the same part in the profile as in LAMMPS's table, within four standard errors.
# That table is of wall time. On a busy machine it is as noisy as the samples, and only the parts
# that compute can be compared.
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
        error = sqrt(2 * expected * (1 - expected) / (x + y))
        print "LAMMPS", expected, "hotline", found, "standard error", error
        exit !((found - expected) ^ 2 < (4 * error) ^ 2) }'
}

@test "LAMMPS, a melt on two ranks: the shares agree with its own timing table" {
    hotline run mpirun.openmpi -n 2 lmp -in "$PROGRAMS/in.melt" -var steps 200 -log log -screen none
    agrees_with_lammps Pair PairLJCut::compute Neigh Neighbor::build
    [ -z "$(finding hotline-lmp-001 rank-imbalance)" ]
    [[ $(finding hotline-lmp-001 no-debug-info) == *liblammps* ]]
}

@test "LAMMPS, a salt with long-range forces: likewise" {
    hotline run mpirun.openmpi -n 1 lmp -in "$PROGRAMS/in.salt" -log log -screen none
    agrees_with_lammps Pair PairLJCutCoulLong::compute Kspace PPPM::compute
}

@test "stripped hpcc gets no invented names or lines, and the remedy" {
    # Its example is for a grid of 2 x 2 ranks.
    sed '11s/^2/1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    run -0 hotline run -o result mpirun.openmpi -n 2 hpcc
    grep -q Success=1 hpccoutf.txt
    [[ $output == *"hpcc has no debug info"* ]]
    hotline report --by function --limit 0 --format json | jq '[.rows[] | select(.module == "hpcc")]' >rows
    jq -e 'length > 5 and all(.file == null and (.function | test("^hpcc\\+|@plt$")))' rows
    hotline report --by mpi --format json | jq -e 'any(.rows[]; .function | test("^MPI_"))'
    hotline report --format json | jq -e '.whole_stacks_percent >= 99'
}
