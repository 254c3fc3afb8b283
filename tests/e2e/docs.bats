#!/usr/bin/env bats
# The pages as a whole. Each page's own commands are run beside the tests of its topic.
load common

@test "every link leads to a file" {
    cd "$ROOT"
    for page in *.md docs/*.md bench/*.md; do
        while read -r target; do
            ls "$(dirname "$page")/$target"
        done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
    done
}

@test "the README lists every page" {
    cd "$ROOT"
    for page in docs/*.md; do
        echo "$page"
        grep -qF "($page)" README.md
    done
}

@test "a host can be tried as docs/testing.md shows" {
    cd "$ROOT"
    run -0 sh -ec "$(doc_block docs/testing.md sh)"
    [ "${lines[2]}" = "ok 2 daemonises, preloaded" ]
}
