#!/usr/bin/env bats
# Source, assembly and loops.
load common
load hits
load symbols

# build_loops COMPILER FLAG...: from a copy of the source, which a test may edit or move.
build_loops() {
    mkdir -p src
    cp -p "$PROGRAMS/loops.c" src/
    "$@" -g src/loops.c -o app
}

# loop_of FUNCTION: what annotate says of the function's loops when all its code is sampled.
loop_of() {
    plant app "$1"
    hotline annotate "$1" planted.hotline --show source | sed -n 's/.* in the loop at //p'
}

@test "the stencil's residual is found scalar and its sweep vector" {
    mpif90 -O2 -g -fopenmp "$PROGRAMS/stencil.f90" -o stencil
    OMP_NUM_THREADS=1 profiled ./stencil 6000
    hotline annotate resid pc_hits_0.hotline | tee residual
    grep 'in the loop at stencil.f90:44-45: scalar (subss, mulss, addss)' residual
    grep -E '^>.* 4[45] \| ' residual
    grep -E '^>.* 0x[0-9a-f]+ \|\| ' residual
    hotline annotate sweep pc_hits_0.hotline | grep 'in the loop at stencil.f90:31: 128-bit vectors'
}

@test "vector widths are told on x86-64 and aarch64" {
    line=$(line_of SCALE loops.c)
    while IFS='|' read -r build label; do
        # shellcheck disable=SC2086
        build_loops $build
        loop_of scale | grep -E "^loops.c:$line-$((line + 1)): $label \("
        loop_of chain | grep ': scalar (.*\(sd\|fmadd\)'
    done <<'END'
gcc -O2 -fno-tree-vectorize|scalar
gcc -O3|128-bit vectors
clang -O3 -mavx2|256-bit vectors
gcc -O3 -mavx512f|512-bit vectors
aarch64-linux-gnu-gcc -O2 -fno-tree-vectorize|scalar
aarch64-linux-gnu-gcc -O3|128-bit NEON vectors
aarch64-linux-gnu-gcc -O3 -march=armv8-a+sve|scalable SVE vectors
END
}

@test "a loop is placed where it is written, whatever is inlined into it" {
    cat >inlining.cpp <<'END'
#include <algorithm>
#include <vector>
static double square(double x) { return x * x; }
extern "C" void clamp(std::vector<double> &values)
{
    for (size_t i = 0; i < values.size(); i++)
        values[i] = std::max(square(values[i]), 1.0);
}
int main() {}
END
    for build in 'g++ -O2' 'g++ -O3' 'clang++ -O3'; do
        $build -g inlining.cpp -o app
        [ "$(loop_of clamp | cut -d: -f1,2 | sort -u)" = inlining.cpp:6-7 ]
    done
}

@test "a jump back from a rare block is no loop, and calls are named" {
    for compiler in gcc aarch64-linux-gnu-gcc; do
        build_loops $compiler -O2
        plant app straight
        hotline annotate straight planted.hotline | tee listing
        grep -E '(call|bl) +0x[0-9a-f]+ <getenv>' listing
        run ! grep 'loop at' listing
    done
}

@test "a resolved profile lists the same without the binary and the source" {
    build_loops gcc -O2
    plant app chain
    hotline resolve planted.hotline
    hotline annotate chain planted.hotline >here
    grep -F 'sum = sum * values' here
    rm -r app src
    XDG_CACHE_HOME=$PWD/empty hotline annotate chain planted.hotline | diff - here
}

@test "a source file that changed is flagged, and its old text shown" {
    build_loops gcc -O2
    plant app chain
    hotline resolve planted.hotline
    sed -i 's/sum \* values/EDITED/' src/loops.c
    hotline annotate chain planted.hotline >listing
    grep 'loops.c has changed since the run' listing
    grep -F 'sum = sum * values' listing
    run ! grep EDITED listing
}

@test "a source file that is newer than the binary is flagged" {
    build_loops gcc -O2
    plant app chain
    touch -d '+1 minute' src/loops.c
    hotline annotate chain planted.hotline | grep 'loops.c is newer than the binary'
}

@test "moved source is found through --source-dir and --path-map" {
    build_loops gcc -O2
    plant app chain
    mv src moved
    hotline annotate chain planted.hotline | grep 'loops.c is not here'
    hotline annotate chain planted.hotline --source-dir moved | grep -F 'sum * values'
    hotline annotate chain planted.hotline --path-map "$PWD/src/=moved" | grep -F 'sum * values'
}

@test "escapes in the source stay text" {
    printf 'int main(void) { return 0; } // \033[2J\n' >escape.c
    gcc -g escape.c -o app
    plant app main
    hotline annotate main planted.hotline | grep -F '// ?[2J'
}

@test "code without debug info is listed as assembly, with the remedy" {
    gcc -O2 "$PROGRAMS/loops.c" -o app
    plant app chain
    hotline annotate chain planted.hotline >listing
    grep 'No source lines: app has no debug info' listing
    grep mulsd listing
}

@test "annotate needs a function that was sampled" {
    build_loops gcc -O2
    plant app chain
    run -2 hotline annotate
    run -1 hotline annotate scale planted.hotline
    [[ $output == *"no sampled function matches 'scale'"* ]]
}

@test "the commands in the manual work" {
    mkdir docs
    cp "$ROOT/docs/example.c" docs
    doc_block docs/symbols.md sh >commands
    bash -e commands | grep -F 'product[i][j] += a[i][k] * b[k][j];'
}
