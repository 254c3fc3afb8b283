#!/usr/bin/env bats
# Help, mistakes, the manual page and completion.
load common

commands() {
    hotline --help | sed -nE 's/^  ([a-z]+) .*/\1/p'
}

# completions WORD...: what Tab offers for the last word.
completions() {
    # shellcheck source=cli/completion.bash
    source "$ROOT/cli/completion.bash"
    COMP_WORDS=(hotline "$@") COMP_CWORD=$#
    _hotline
    echo "${COMPREPLY[*]}"
}

@test "every command has help that fits a screen's width" {
    [ "$(commands | wc -l)" -ge 12 ]
    for command in $(commands); do
        run -0 hotline "$command" --help
        [[ ${lines[0]} == "Usage: hotline $command "* ]]
        [ "$(wc -L <<<"$output")" -le 80 ]
    done
    hotline --version | grep -E '^hotline [0-9]+\.[0-9]+'
}

@test "a slip of the fingers gets a suggestion" {
    run -2 hotline reprot
    [[ $output == *"did you mean 'report'"* ]]
    run -2 hotline report --fromat=csv
    [[ $output == *"did you mean '--format'"* ]]
    run -2 hotline report --by fucntion
    [[ $output == *"did you mean 'function'"* ]]
}

@test "wrong usage exits with 2 and names the cause" {
    while IFS=: read -r arguments cause; do
        # shellcheck disable=SC2086
        run -2 hotline $arguments
        [[ $output == *"$cause"* ]]
    done <<'END'
report --by:needs a value
report --by colour:is not one of
report --limit -3:not a whole number
report --limit 99999999999999999999:too large
report --rank 1 --rank 2:given twice
report --rank x:rank
report --path-map a:OLD=NEW
report --source-dir absent:No such file
tree --bottom-up=yes:takes no value
tree -Z:unknown option '-Z'
callers:name a function
diff one:two results
diff a b --fail-above nan:not a percentage
END
}

@test "a failure exits with 1 and leaves the old output as it was" {
    echo old >kept
    run -1 hotline report absent -o kept
    [[ $output == *absent* ]]
    [ "$(cat kept)" = old ]
}

@test "the manual page has every command and option, and sets without a warning" {
    "$ROOT/make/manual" hotline "$ROOT/docs/hotline.1.in" >hotline.1
    groff -man -ww -Tascii -P-cbou hotline.1 >page 2>warnings
    [ ! -s warnings ]
    for command in $(commands); do
        grep "hotline $command \[OPTION" page
        for option in $(completions "$command" --); do
            grep -qe "$option" page
        done
    done
}

@test "completion offers commands, options and their values" {
    [ "$(completions cal)" = callers ]
    [ "$(completions tree --bot)" = --bottom-up ]
    [ "$(completions report --by l)" = "line loop" ]
    [ "$(completions report --by = mo)" = module ]
    [ "$(completions diff -f '')" = "text csv json" ]
    mkdir sources
    [ "$(completions annotate --source-dir s)" = sources ]
    [ "$(completions run --hz 100 --wal)" = --wall ]
    [ "$(completions run ./app --wal)" = "" ]
}
