# shellcheck shell=bash
# Shared by the tests of report, tree, callers and diff.

# holds FILTER COMMAND...: the command's JSON satisfies the jq filter, which can use row(NAME) and
# near(VALUE; TOLERANCE).
holds() {
    hotline "${@:2}" --format json | tee holds.json
    jq -e 'def row($name): first(.rows[] | select(.function == $name));
           def near($value; $tolerance): (. - $value | fabs) <= $tolerance; '"$1" holds.json
}

# line_of MARK [FILE]: the number of the line of known_calls.cpp that ends in "// MARK".
line_of() {
    grep -n "// $1\$" "${2:-$PROGRAMS/known_calls.cpp}" | cut -d: -f1
}
