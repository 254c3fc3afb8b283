# `hotline export`: each format is read by its real reader, and comes to the totals of `report`.
load common
load viewers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    profile_phases result
    profile_hostile hostile
    hotline report result --by function --format json >report.json
    export RESULT=$PWD/result HOSTILE=$PWD/hostile REPORT=$PWD/report.json
}

# reported FIELD [FUNCTION]: the sum over the report's rows, or one function's figure.
reported() {
    jq --arg name "${2:-}" "[.rows[] | select(\$name == \"\" or .function == \$name).$1] | add" "$REPORT"
}

# near A B [TOLERANCE]
near() {
    echo "comparing '$1' with '$2'"
    jq -en "($1) as \$a | \$a > 0 and (\$a - ($2) | fabs) <= ${3:-1e-6}"
}

# sum_of PATTERN: adds up the counts of the folded stacks that match.
sum_of() {
    grep -E "$1" | awk '{ sum += $NF } END { print sum }'
}

pprof() {
    go tool pprof -nodefraction=0 -edgefraction=0 -unit=ns "$@"
}

# in_speedscope FILE: the total of each profile in it, and of each function, as JSON.
in_speedscope() {
    [ -d "$ROOT/tests/node_modules/speedscope" ] || lacks "needs npm's packages: run make/provide test"
    node "$ROOT/tests/browser/speedscope.mjs" "$@"
}

@test "folded stacks count samples, microseconds or blocked time" {
    hotline export "$RESULT" --format folded >samples
    [ "$(sum_of . <samples)" = "$(reported self_hits)" ]
    [ "$(sum_of ';main;descend;descend;descend;descend;late [0-9]+$' <samples)" = "$(reported self_hits late)" ]
    [ -z "$(sed 's/ [0-9]*$//' samples | uniq -d)" ]
    near "$(hotline export "$RESULT" -f folded --count cpu | sum_of .) / 1e6" "$(reported self_s)" 1e-4
    near "$(hotline export "$RESULT" -f folded --count blocked | sum_of ';rest;') / 1e6" \
        "$(reported blocked_total_s rest)" 1e-4
}

@test "exports take the filters, and show MPI's internals on request" {
    hotline export "$RESULT" -f folded --rank 0 --region second -o folded
    run ! grep early folded
    grep -Eq ';main;MPI_Barrier [0-9]+$' folded
    hotline export "$RESULT" -f folded --internals | grep -Eq 'MPI_Barrier;.+ [0-9]+$'
}

@test "pprof reads totals, lines, inlined frames and labels" {
    hotline export "$RESULT" --format pprof -o cpu.pb.gz
    gzip -t cpu.pb.gz
    pprof -top cpu.pb.gz >top
    grep -q '^File: phases' top
    near "$(sed -n 's/.* of \([0-9]*\)ns total/\1/p' top) / 1e9" "$(reported self_s)"
    near "$(awk '/ late \(inline\)$/ { print $1 + 0 }' top) / 1e9" "$(reported self_s late)"
    near "$(awk '/ descend$/ { print $4 + 0 }' top) / 1e9" "$(reported total_s descend)"
    pprof -top -lines cpu.pb.gz | grep -q "early .*phases.c:$(sed -n '/the early line/=' "$PROGRAMS/phases.c")"

    near "$(pprof -top -tagfocus=rank=^0$ cpu.pb.gz | awk '/ descend$/ { print $4 + 0 }') / 1e9" 0.1 0.03
    pprof -tags cpu.pb.gz >tags
    grep -q '^ *thread: ' tags
    grep -q 'second/meeting' tags
    pprof -top -sample_index=blocked cpu.pb.gz | grep -q ' rest$'
}

@test "callgrind_annotate reads self and total costs, and the source" {
    hotline export "$RESULT" --format callgrind -o callgrind.out
    cost_of() { awk -v name="$1" '$0 ~ name { gsub(",", "", $1); print $1; exit }'; }

    run -0 --separate-stderr callgrind_annotate --threshold=100 callgrind.out
    [ -z "${stderr?}" ]
    near "$(cost_of 'PROGRAM TOTALS' <<<"$output") / 1e9" "$(reported self_s)"
    near "$(cost_of 'phases.c:late ' <<<"$output") / 1e9" "$(reported self_s late)"
    near "$(cost_of 'the early line' <<<"$output") / 1e9" "$(reported self_s early)" 0.02
    near "$(callgrind_annotate --inclusive=yes callgrind.out | cost_of 'phases.c:descend ') / 1e9" \
        "$(reported total_s descend)"
}

@test "a trace has a lane for each thread, whose slices nest and carry their lines" {
    hotline export "$RESULT" --format trace -o trace.json
    query() { jq -ec ".traceEvents | $1" trace.json; }

    [ "$(query 'map(select(.name == "process_name").args.name[:6])')" = '["rank 0","rank 1"]' ]
    [ "$(query 'map(select(.name == "helper").tid) | unique | length')" = 2 ]
    [ "$(query 'map(select(.cat == "region").name)')" = '["first","second","meeting","first","second","meeting"]' ]
    query "map(select(.name == \"late\").args) | length > 0 and
        all((.file | endswith(\"phases.c\")) and .line == $(sed -n '/the late line/=' "$PROGRAMS/phases.c"))"
    # shellcheck disable=SC2016
    query 'map(select(.ph == "X")) | group_by(.tid) | all(reduce .[] as $slice ({ends: [], good: true};
        .ends |= map(select(. > $slice.ts)) | .good = (.good and all(.ends[]; . >= $slice.ts + $slice.dur))
        | .ends += [$slice.ts + $slice.dur]) | .good)'
    # shellcheck disable=SC2016
    query '. as $all | map(select(.name == "early")) | all(. as $slice | any($all[];
        .name == "first" and .tid == $slice.tid and .ts <= $slice.ts and $slice.ts < .ts + .dur))'

    hotline export "$RESULT" --format trace --rank 1 --thread 0 -o trace.json
    [ "$(query 'map(.tid) | unique | length')" = 1 ]
}

@test "speedscope reads all four formats, with the report's totals" {
    hotline export "$RESULT" -f folded -o stacks.folded
    hotline export "$RESULT" -f pprof -o cpu.pb.gz
    hotline export "$RESULT" -f callgrind -o callgrind.out
    hotline export "$RESULT" -f trace -o trace.json
    in_speedscope stacks.folded cpu.pb.gz callgrind.out trace.json >read.json

    near "$(jq '.["stacks.folded"].early' read.json)" "$(reported total_hits early)"
    near "$(jq '.["cpu.pb.gz"].early' read.json) / 1e9" "$(reported total_s early)"
    near "$(jq '.["callgrind.out"].early' read.json) / 1e9" "$(reported total_s early)"
    near "$(jq '.["trace.json"].helper' read.json) / 1e6" \
        "$(reported total_s helper) + $(reported blocked_total_s helper)" 1e-3
}

@test "hostile names cannot break a format" {
    hotline export "$HOSTILE" -f folded -o folded
    run ! grep -Ev '^[^;]+(;[^;]+)* [0-9]+$' folded
    grep -qF ';main;(1) </script>:"\?<svg' folded
    hotline export "$HOSTILE" -f trace | iconv -f utf-8 | jq -e 'any(.traceEvents[]; .name | contains("\n<svg"))'
    hotline export "$HOSTILE" -f pprof -o cpu.pb.gz
    pprof -top cpu.pb.gz | grep -qF ';"\?'
    hotline export "$HOSTILE" -f callgrind -o callgrind.out
    run -0 --separate-stderr callgrind_annotate --auto=no callgrind.out
    [ -z "${stderr?}" ]
    [[ $output == *'(1) </script>'* ]]
}

@test "wrong usage and failures are told apart" {
    run -2 hotline export "$RESULT"
    [[ $output == *"folded|pprof|trace|callgrind"* ]]
    run -2 hotline export "$RESULT" --format svg
    run -2 hotline export "$RESULT" --format trace --count cpu
    run -1 hotline export "$HOSTILE" --format folded --count blocked
    [[ $output == *--wall* ]]
    run -1 hotline export "$RESULT" --format pprof -o /dev/full
}
