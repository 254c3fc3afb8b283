#!/usr/bin/env bats
# Trouble with the output costs at most one line on stderr, and never the job.
load common

setup_file() {
    gcc -O2 -g "$PROGRAMS/new_stacks.c" -o "$BATS_FILE_TMPDIR/new_stacks"
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

# survives LINES [WRAPPER...]: in both kinds of storage the job ends well, with that many lines on
# stderr, a pattern. It writes to out/, and runs $AT_HALF_TIME.
survives() {
    local lines_allowed=$1 storage
    shift
    for storage in mapped memory; do
        rm -rf out
        mkdir out
        run -0 --separate-stderr "$@" env ENABLE_PROF=1 LD_PRELOAD="$LIBRARY" \
            HOTLINE_STORAGE=$storage OUT_PATTERN="${PATTERN:-out/pc_hits_%d.txt}" \
            new_stacks 0.2 200 "${AT_HALF_TIME:-true}"
        # shellcheck disable=SC2154 # run sets them
        echo "$storage: $stderr"
        [[ $output == ok* ]]
        # shellcheck disable=SC2053,SC2154
        [[ ${#stderr_lines[@]} == $lines_allowed ]]
    done
}

# on_own_disk MOUNT_OPTIONS SETUP COMMAND...: $DISK, or out/, is a new file system that only the command sees.
on_own_disk() {
    unshare --map-root-user --mount sh -c "mount -t tmpfs -o $1 none '${DISK:-out}' && { $2; } && exec \"\$@\"" \
        sh "${@:3}"
}

needs_own_disk() {
    unshare --map-root-user --mount true || lacks "needs user namespaces"
}

readonly FILL='cat /dev/zero >out/filler 2>/dev/null; true'

@test "a disk that is full from the start" {
    needs_own_disk
    survives 1 on_own_disk size=64k "$FILL"
    [[ $stderr == *"disk is full"* ]]
}

@test "a disk that fills up during the run" {
    needs_own_disk
    AT_HALF_TIME=$FILL survives 1 on_own_disk size=4m true
}

@test "a read-only folder" {
    needs_own_disk
    survives 1 on_own_disk ro true
    [[ $stderr == *out*"read-only"* ]]
}

@test "a limit on the size of files" {
    survives 1 prlimit --fsize=1000
}

@test "a folder that cannot be made" {
    touch file
    PATTERN=file/pc_hits_%d.txt survives 1
}

@test "a folder that is deleted during the run" {
    AT_HALF_TIME='rm -r out' survives '[01]'
}

@test "a profile that is deleted during the run is still saved" {
    AT_HALF_TIME='rm -f out/*' survives 0
    grep -q at_the_leaf out/pc_hits_0.txt
}

@test "a profile that is emptied during the run" {
    AT_HALF_TIME=': >out/pc_hits_0.hotline' survives '[01]'
}

@test "without the hotline command, the rows have no names, and get them later" {
    needs_own_disk
    DISK=$BUILD/bin survives 1 on_own_disk ro "PATH=$BATS_FILE_TMPDIR:/usr/bin:/bin"
    [[ $stderr == *"hotline resolve"* ]]
    grep -Eq '^0x[0-9a-f]+: +[1-9][0-9]* +\?\?: +0: +\?\?$' out/pc_hits_0.txt
    hotline hits out | grep -q at_the_leaf
}

@test "a hotline command that crashes" {
    printf '#!/bin/sh\nkill -KILL $$\n' >crash
    chmod +x crash
    survives 1 env HOTLINE_BIN="$PWD/crash"
    grep -q '^0x' out/pc_hits_0.txt
}

@test "a rerun into the same folder reads as the newer run" {
    profiled new_stacks 0.1 3
    cp pc_hits_0.txt first
    run -0 --separate-stderr profiled new_stacks 0.2 3
    [ ${#stderr_lines[@]} -le 1 ]
    run ! cmp -s first pc_hits_0.txt
    hotline hits | diff - pc_hits_0.txt
}

@test "a second run into the folder of one that is under way harms neither" {
    AT_HALF_TIME="LD_PRELOAD=$LIBRARY setsid new_stacks 0.05 3 >second" survives '[01]'
    grep -q ^ok second
    [ "$(grep -l at_the_leaf out/*.txt | wc -l)" -eq 2 ]
}

@test "a link planted under an output's name is not followed" {
    echo precious >victim
    ln -s victim pc_hits_0.txt
    ln -s victim pc_hits_0.hotline
    profiled new_stacks 0.1 3
    [ "$(cat victim)" = precious ]
}

@test "a setuid program ignores the variables" {
    [ "$(id -u)" -eq 0 ] || lacks "needs root"
    # shellcheck disable=SC2046
    gcc -O2 -g "$PROGRAMS/new_stacks.c" -o linked -L"$BUILD/lib" $(cat "$ROOT/serial.flag")
    ENABLE_PROF=1 ./linked 0.05 3
    rm pc_hits_0.txt pc_hits_0.hotline

    chmod 777 .
    chown nobody linked
    chmod u+s linked
    run -0 --separate-stderr env ENABLE_PROF=1 VERBOSE=1 HOTLINE_HZ=often ./linked 0.05 3
    [ -z "$stderr" ]
    [ -z "$(find . -name '*pc_hits*')" ]
}
