#!/usr/bin/env bats
# Profiles that are bad, still growing or old, and windows of real runs.
load common
load views

# Two ranks of `regions nest` under --wall, merged. Never make it anew: later releases must read it.
FIXTURE=$ROOT/tests/fixtures/version1.hotline

@test "a profile of format version 1 still reads, without its binary" {
    holds '.ranks == 2 and .samples == 208' report "$FIXTURE"
    holds '.rows[0] | .function == "in_step" and .line == 7 and .self_hits == 106' \
        report "$FIXTURE" --by line
    holds '.samples == 29' report "$FIXTURE" --rank 1 --region 'left open' --from 0
    run -0 hotline annotate in_step "$FIXTURE"
    [[ $output == *"BURN(0.02)"* ]]
    [[ $output == *imul* ]]
}

@test "every command names a bad file and its cause" {
    head -c 3000 "$FIXTURE" >truncated
    cp "$BUILD/bin/hotline" foreign
    cp "$FIXTURE" damaged
    printf oops | dd of=damaged bs=1 seek=3001 conv=notrunc status=none
    cp "$FIXTURE" newer
    printf '\2' | dd of=newer bs=1 seek=8 conv=notrunc status=none
    touch empty
    mkfifo pipe
    for command in report tree hits resolve "callers main" "annotate main" "html -o page" \
        "export --format folded" "merge -o merged" "diff $FIXTURE"; do
        read -ra words <<<"$command"
        for case in truncated:truncated "foreign:not a hotline profile" damaged:damaged \
            "newer:is newer" empty:empty "pipe:not a regular file"; do
            run -1 timeout 20 hotline "${words[@]}" "${case%%:*}"
            [[ $output == "hotline: ${case%%:*}: "*"${case#*:}"* ]]
        done
    done
    [ ! -e page ]
    [ ! -e merged ]
}

has_samples() {
    holds '.samples > 0' report pc_hits_0.hotline
}

@test "a profile reads at any moment while it grows" {
    gcc -O2 -g "$PROGRAMS/new_stacks.c" -o wander
    ENABLE_PROF=1 LD_PRELOAD="$LIBRARY" ./wander 60 200 3>&- &
    pid=$!
    eventually has_samples
    for _ in {1..20}; do
        hotline report pc_hits_0.hotline --by function -f json || echo '{"problems": []}'
    done >reports
    kill -KILL $pid
    wait $pid || true
    jq -se 'all(.problems | any(test("still running"))) and (map(.samples) | . == sort)' reports
    holds '.problems[0] | test("cut short")' report pc_hits_0.hotline
}

@test "windows part a real run where it changed, and add up to the whole" {
    gcc -O2 -g -pthread "$PROGRAMS/three_to_one.c" -o app
    hotline run -o result ./app 0.1
    # The second thread ends before the main thread starts its work.
    change=$(hotline export result --format trace |
        jq '[.traceEvents[] | select(.name == "lighter") | .ts + .dur] | max / 1e6')
    holds 'row("lighter").total_s > 0.06 and .sampled_s < 0.15' \
        report result --by function --to "$change"
    before=$(jq .sampled_s holds.json)
    holds 'row("heavier").total_s > 0.25' report result --by function --from "$change"
    after=$(jq .sampled_s holds.json)
    holds ".sampled_s | near($before + $after; 0.001)" report result --by function
}
