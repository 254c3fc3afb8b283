# shellcheck shell=bash
# Shared by the tests of report, tree, callers and diff.

# holds FILTER COMMAND...: the command's JSON satisfies the jq filter, which can use row(NAME),
# near(VALUE; TOLERANCE) and about(SECONDS). The programs stop by the CPU clock, so a time is off by
# the gap between two samples. Under load that gap varies, but ten times its mean is very rare.
holds() {
    hotline "${@:2}" --format json | tee holds.json
    # shellcheck disable=SC2016
    jq -e '([.. | objects | select(has("samples")) | (.sampled_s // 0) / .samples] | max) as $gap |
           def row($name): first(.rows[] | select(.function == $name));
           def near($value; $tolerance): (. - $value | fabs) <= $tolerance;
           def about($seconds): near($seconds; 10 * $gap); '"$1" holds.json
}

# line_of MARK [FILE]: the number of the line of known_calls.cpp that ends in "// MARK".
line_of() {
    grep -n "// $1\$" "${2:-$PROGRAMS/known_calls.cpp}" | cut -d: -f1
}
