# For tests that look at a program while it runs. Load it after common.

# build_every_way NAME: builds tests/programs/NAME.c plain, linked with the runtime, and static.
build_every_way() {
    local flags
    read -ra flags <"$ROOT/serial.flag"
    cd "$BATS_FILE_TMPDIR" || return
    gcc -O2 -g -c "$PROGRAMS/$1.c"
    gcc -pthread "$1.o" -lm -o "$1"
    gcc -pthread "$1.o" -lm -L"$BUILD/lib" "${flags[@]}" -o "$1.linked"
    gcc -pthread -static "$1.o" -lm -L"$BUILD/lib" "${flags[@]}" -o "$1.static"
}

# way_in WAY NAME: sets the array `program` to the command that starts NAME in that way.
way_in() {
    case $1 in
    run) program=(hotline run -o result "$BATS_FILE_TMPDIR/$2") ;;
    preloaded) program=(env LD_PRELOAD="$LIBRARY" "$BATS_FILE_TMPDIR/$2") ;;
    *) program=("$BATS_FILE_TMPDIR/$2.$1") ;;
    esac
}

# has COUNT PATTERN FILE: at least so many lines match.
has() {
    [ "$(grep -cE -- "$2" "$3")" -ge "$1" ]
}

# start COMMAND...: runs it in the background as $job, writing to the files out and err.
start() {
    rm -rf result ./*.stacks
    : >out
    : >err
    "$@" >>out 2>>err </dev/null 3>&- &
    job=$!
}

# stall WAY STATE: starts stalls.c, and waits until it is in that state.
stall() {
    way_in "$1" stalls
    start "${program[@]}" "$2"
    eventually has 1 ready out
}

# release: lets stalls.c end, and checks that it noticed nothing.
release() {
    kill -HUP "$job"
    wait "$job"
    job=
    [ "$(tail -n 1 out)" = ok ]
}

stop() {
    [ -n "${job:-}" ] || return 0
    kill "$job" 2>/dev/null || true
    wait "$job" || true
    job=
}

# at FILE MARK: "FILE:LINE", for the line of a test program that ends in the comment MARK.
at() {
    echo "$1:$(grep -nE "(//|/\*|!) $2( \*/)?\$" "$PROGRAMS/$1" | cut -d: -f1)"
}

# says TEXT: $output holds TEXT, however its lines were wrapped.
says() {
    # shellcheck disable=SC2154 # bats sets it
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]] && return
    echo "$output"
    return 1
}

accuses_nobody() {
    ! grep -iE -C 20 'culprit|deadlock|stuck|spinning' <<<"$output"
}

teardown() {
    stop
    tail -n 40 out err 2>/dev/null || true
}
