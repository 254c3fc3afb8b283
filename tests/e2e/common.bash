# Loaded by every end-to-end test file. Each test runs in an empty folder of its own.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${HOTLINE_TEST_BUILD:-$ROOT/build}
export ROOT BUILD
export PROGRAMS=$ROOT/tests/programs
export LIBRARY=$BUILD/lib/libhotline.so
export PATH=$BUILD/bin:$PATH
export XDG_CACHE_HOME=$BATS_RUN_TMPDIR/cache
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# profiled COMMAND...: runs it with the library preloaded and sampling on.
profiled() {
    env ENABLE_PROF=1 LD_PRELOAD="$LIBRARY" "$@"
}

# lacks REASON: skips a test that needs more than Debian's packages; in CI that is a failure.
lacks() {
    if [ -n "${CI:-}" ]; then
        echo "missing in CI: $1"
        return 1
    fi
    skip "$1"
}

# needs_conda NAME: the test uses $BUILD/conda/NAME, a line of make/packages/conda.
needs_conda() {
    [ -d "$BUILD/conda/$1" ] || lacks "needs '$1' from conda-forge: run make/provide conda"
}

# eventually COMMAND...: repeats it until it succeeds, for 30 s at most.
eventually() {
    local deadline=$((SECONDS + 30))
    until "$@"; do
        if [ $SECONDS -gt $deadline ]; then
            echo "never came true: $*"
            return 1
        fi
        sleep 0.02
    done
}

# doc_block PAGE LANGUAGE [N]: prints the page's Nth fenced block in that language, or all of them.
doc_block() {
    awk -v fence="\`\`\`$2" -v wanted="${3:-0}" '
        /^```/ { inside = $0 == fence; count += inside; next }
        inside && (!wanted || count == wanted)' "$ROOT/$1" | grep .
}
