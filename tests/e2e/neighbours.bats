#!/usr/bin/env bats
# Ranks that end together on one node leave the resolving to one of them.
load common

# The ranks work, and end when the file `go` appears.
setup_file() {
    gcc -O2 -g -I"$PROGRAMS" -x c - -o "$BATS_FILE_TMPDIR/app" <<<'#include "burn.h"
        int main(void) {
            BURN(0.07);
            puts("ready");
            fflush(stdout);
            while (access("go", F_OK)) usleep(20000);
        }'
}

# start_ranks COUNT SCRIPT: SCRIPT runs before each resolver, which then adds a line to `resolvers`.
start_ranks() {
    cp "$BATS_FILE_TMPDIR/app" .
    printf '#!/bin/sh\necho $$ >>resolvers\n%s\nexec "%s" "$@"\n' "$2" "$BUILD/bin/hotline" >resolver
    chmod +x resolver
    RANKS=()
    for rank in $(seq 0 $(($1 - 1))); do
        PMI_RANK=$rank PMI_SIZE=$1 ENABLED_PROC=ALL HOTLINE_BIN=./resolver HOTLINE_RUN=$(printf %016x $$) \
            profiled ./app >>ready 2>>errors &
        RANKS+=($!)
    done
    eventually awk -v count="$1" 'END { exit NR != count }' ready
}

end_ranks() {
    touch go
    for pid in "${RANKS[@]}"; do wait "$pid"; done
}

# A script that holds the first resolver back until all COUNT ranks have a socket.
when_all_wait() {
    # shellcheck disable=SC2016 # the script expands it
    printf '[ -e gathered ] || until [ "$(grep -c @hotline-.*-%x- /proc/net/unix)" -ge %d ]; do sleep 0.02; done
        touch gathered' $$ "$1"
}

is_resolved() {
    grep "^# hotline rank $1," "pc_hits_$1.txt"
    grep ' main$' "pc_hits_$1.txt"
    hotline hits "pc_hits_$1.hotline" | grep ' main$'
}

@test "one command gives each rank its text and its symbols" {
    start_ranks 8 "$(when_all_wait 8)"
    end_ranks
    rm app
    for rank in {0..7}; do is_resolved "$rank"; done
    [ "$(wc -l <resolvers)" = 1 ]
    [ ! -s errors ]
}

@test "more ranks than one command serves take a second turn" {
    start_ranks 70 "$(when_all_wait 70)"
    end_ranks
    rm app
    for rank in {0..69}; do is_resolved "$rank"; done
    [ "$(wc -l <resolvers)" -le 7 ]
    [ ! -s errors ]
}

@test "if the first command dies, only its own rank is left without lines" {
    start_ranks 4 "$(when_all_wait 4); [ -e died ] || { touch died; kill -KILL \$\$; }"
    end_ranks
    [ "$(grep -l ' main$' pc_hits_?.txt | wc -l)" = 3 ]
    [ "$(grep -c 'has no source lines' errors)" = 1 ]
}

@test "a rank whose text cannot be written says so, and the others get theirs" {
    start_ranks 4 "$(when_all_wait 4); mkdir -p pc_hits_2.txt/taken"
    end_ranks
    for rank in 0 1 3; do is_resolved "$rank"; done
    grep pc_hits_2.txt errors
    [ "$(wc -l <errors)" = 1 ]
}

@test "under Open MPI, each rank gets its text and its symbols" {
    mpicc.openmpi -O2 -g -I"$PROGRAMS" -x c - -o app <<<'#include "burn.h"
        #include <mpi.h>
        int main(void) { MPI_Init(0, 0); BURN(0.1); MPI_Finalize(); }'
    ENABLED_PROC=ALL timeout 100 mpirun.openmpi -n 4 env ENABLE_PROF=1 LD_PRELOAD="$LIBRARY" ./app
    rm app
    for rank in 0 1 2 3; do is_resolved "$rank"; done
}
