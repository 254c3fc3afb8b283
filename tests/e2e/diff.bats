#!/usr/bin/env bats
load common
load views

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export BEFORE=$PWD/before AGAIN=$PWD/again AFTER=$PWD/after
    cp "$PROGRAMS/known_calls.cpp" calls.cpp
    g++ -O2 -g -I"$PROGRAMS" calls.cpp -o calls
    hotline run -o "$BEFORE" ./calls
    hotline run -o "$AGAIN" ./calls
    # Moves every line, and one of them within its function, which gets slower and a new signature.
    sed -i -e '1i // one\n// two' -e '/RELAX$/{/BURN/i seconds *= 3;\n// three' -e '}' -e 's/(double seconds/(float seconds/' calls.cpp
    g++ -O2 -g -I"$PROGRAMS" calls.cpp -o rebuilt
    hotline run -o "$AFTER" ./rebuilt
}

@test "two runs of one program show no significant change" {
    for by in function line loop; do
        run -0 hotline diff --by $by --fail-above 1 "$BEFORE" "$AGAIN"
        [[ $output == *'No significant change'* ]]
    done
}

@test "the one real change is found after a rebuild has moved the lines" {
    for by in function line loop; do
        holds '[.rows[] | select(.significant)] | length == 1 and
               (.[0] | .function == "physics::Grid::relax" and (.before_s | about(0.3)) and
                       (.change_s | about(0.6)))' diff --by $by "$BEFORE" "$AFTER"
    done
    run -0 hotline diff --by line "$BEFORE" "$AFTER"
    [[ $output == *"calls.cpp:$(($(line_of RELAX) + 4)) "*" $(line_of RELAX) "*'x slower'* ]]
}

@test "--fail-above is a gate on growth" {
    run -1 hotline diff --fail-above 50% "$BEFORE" "$AFTER"
    [[ $output == *'by more than 50%'* ]]
    run -0 hotline diff --fail-above 200 "$BEFORE" "$AFTER"
    run -0 hotline diff --fail-above 5 "$AFTER" "$BEFORE"
}

@test "the gate sees a script that got 20% slower under the same interpreter" {
    for seconds in 0.75 0.9; do
        printf 'import time\nwhile time.process_time() < %s: sum(range(9999))\n' $seconds >script.py
        hotline run -o $seconds /usr/bin/python3 script.py
    done
    run -1 hotline diff --fail-above 10 0.75 0.9
}

@test "a run that was killed does not pass the gate" {
    run hotline run -o killed bash -c "ulimit -t 1; exec $BATS_FILE_TMPDIR/calls 5"
    run -1 hotline diff --fail-above 500 "$AFTER" killed
    [[ $output == *incomplete* ]]
}

@test "the worked example finds the scalar loop, and proves the fix" {
    mkdir docs
    cp "$ROOT/docs/example.c" docs
    doc_block docs/example.md sh >commands
    run -0 bash -e commands
    [[ $output == *multiply*scalar*'x faster'*'scalar -> '*vectors* ]]
}

@test "a text stands for the profile beside it, and a pattern that names both reads it once" {
    run -0 hotline diff --fail-above 1 "$BEFORE/pc_hits_0.txt" "$BEFORE"
    run -0 hotline report --by module "$BEFORE"/pc_hits_*
    [ "$output" = "$(hotline report --by module "$BEFORE")" ]
}
