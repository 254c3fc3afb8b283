#!/usr/bin/env bats
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -O2 -g -pthread "$PROGRAMS/three_to_one.c" -o app
    hotline run -o result mpirun.mpich -n 5 ./app 0.02
    hotline merge result -o serial.hotline
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/{result,serial.hotline} .
}

# same_views A B
same_views() {
    local view
    for view in "report --by line -f csv" "report --by rank -f csv" "report --by thread -f csv" \
        "report --by function -f csv --rank 1,3 --from 20ms" "tree" "hits" "annotate heavier" \
        "export --format folded" "export --format trace"; do
        read -ra words <<<"$view"
        hotline "${words[@]}" "$1" >first
        hotline "${words[@]}" "$2" >second
        [ -s first ]
        diff first second
    done
}

@test "every view reads a merged profile as it reads the folder" {
    same_views result serial.hotline
}

@test "Open MPI and MPICH write the same file as a serial merge, with any number of ranks" {
    mpirun.openmpi -n 3 hotline merge result -o three.hotline 2>said
    cmp serial.hotline three.hotline
    [ "$(cat said)" = "hotline: merged 5 processes into three.hotline" ]
    mpirun.mpich -n 7 hotline merge result -o seven.hotline
    cmp serial.hotline seven.hotline
}

@test "the ranks share the reading" {
    strace -ff -o trace -e trace=openat mpirun.mpich -n 2 hotline merge result -o two.hotline
    [ "$(grep -l 'pc_hits_0.hotline' trace.* | wc -l)" = 1 ]
    [ "$(grep -l 'pc_hits_0.hotline' trace.*)" != "$(grep -l 'pc_hits_4.hotline' trace.*)" ]
}

@test "names survive a merge over ranks when the binary is gone" {
    cp "$BATS_FILE_TMPDIR/app" .
    ENABLED_PROC=ALL OUT_PATTERN=own/%d.txt mpirun.mpich -n 3 \
        env ENABLE_PROF=1 LD_PRELOAD="$LIBRARY" ./app 0.02
    rm app
    hotline merge own -o one.hotline
    mpirun.mpich -n 3 hotline merge own -o three.hotline
    cmp one.hotline three.hotline
    run -0 hotline annotate heavier three.hotline
    [[ $output == *HEAVIER* ]]
}

@test "merged files merge again, and one beside its sources adds nothing" {
    hotline merge result/pc_hits_[024].hotline -o even.hotline
    hotline merge result/pc_hits_[13].hotline -o odd.hotline
    hotline merge odd.hotline even.hotline -o all.hotline
    same_views result all.hotline
    cp all.hotline result
    same_views result serial.hotline
}

@test "a damaged rank is named once and left out" {
    truncate -s 500 result/pc_hits_4.hotline
    mpirun.mpich -n 3 hotline merge result -o most.hotline 2>said
    [ "$(grep -c 'pc_hits_4.hotline: truncated' said)" = 1 ]
    run -0 hotline report most.hotline --by rank
    [[ $output == *"missing from this job of 5 ranks: rank 4"* ]]
}

@test "a merge that fails says why once, and leaves the old file" {
    mkdir junk
    echo junk >junk/pc_hits_0.hotline
    run -1 mpirun.mpich -n 3 hotline merge junk -o serial.hotline
    [ "$output" = "hotline: junk/pc_hits_0.hotline: not a hotline profile" ]
    run -1 mpirun.mpich -n 3 hotline merge result -o absent/job.hotline
    [ "$output" = "hotline: cannot write absent/job.hotline: No such file or directory" ]
    run -1 bash -c 'ulimit -f 4; exec hotline merge result -o serial.hotline'
    [[ $output == *"cannot write serial.hotline: File too large" ]]
    run -1 hotline merge -o result/*.hotline
    [[ $output == *"pc_hits_0.hotline is a rank's own file"* ]]
    run -2 hotline merge result
    cmp serial.hotline "$BATS_FILE_TMPDIR/serial.hotline"
    [ -z "$(find . -name '*.part')" ]
}

@test "without MPI, rank 0 merges alone" {
    ldd "$BUILD/bin/hotline" >libraries
    run ! grep -i mpi libraries
    SLURM_PROCID=1 SLURM_STEP_ID=0 SLURM_NTASKS=2 hotline merge result -o job.hotline
    [ ! -e job.hotline ]
    SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_NTASKS=2 hotline merge result -o job.hotline
    cmp serial.hotline job.hotline
    PMI_RANK=1 PMI_SIZE=2 hotline merge --serial result -o own.hotline
    cmp serial.hotline own.hotline
}

@test "the commands in docs/results.md run" {
    doc_block docs/results.md sh >commands
    bash -e commands
    cmp serial.hotline job.hotline
}
