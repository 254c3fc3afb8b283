# Programs from each compiler, linker and OpenMP runtime.
load common
load hits
load portable

# profiles SOURCE COMPILER...: builds it, and judges its profile.
profiles() {
    echo "${*:2}"
    "${@:2}" -g "$PROGRAMS/portable/$1" -o layers
    profiled ./layers
    has_whole_layers "$1"
}

# at_every_level SOURCE COMPILER...
at_every_level() {
    profiles "$@" -O0
    profiles "$@" -O2
    profiles "$@" -O3
    profiles "$@" -O2 -flto
}

@test "gcc, on libgomp" {
    at_every_level layers.c gcc -fopenmp
}

@test "g++, on libgomp" {
    at_every_level layers.c g++ -fopenmp
}

@test "gfortran, on libgomp" {
    at_every_level layers.f90 gfortran -fopenmp -fno-inline
}

@test "clang, on libomp" {
    at_every_level layers.c clang -fopenmp -fuse-ld=lld
}

@test "clang 22" {
    at_every_level layers.c clang-22 -fuse-ld=lld
}

@test "Rust, with both kinds of names demangled" {
    profiles layers.rs rustc -C opt-level=0
    grep -q 'layers::outer;layers::inner' stacks
    profiles layers.rs rustc -C opt-level=3 -C symbol-mangling-version=v0
    grep -q 'layers::outer;layers::inner' stacks
}

@test "bfd, gold and lld, preloaded, linked and static" {
    local linker way flags
    read -ra flags <"$ROOT/serial.flag"
    for linker in bfd gold lld; do
        profiles layers.c gcc -O2 -fopenmp -fuse-ld=$linker
        for way in -pie -no-pie -static; do
            echo "$linker $way"
            gcc -O2 -g -fopenmp -fuse-ld=$linker $way "$PROGRAMS/portable/layers.c" -L"$BUILD/lib" "${flags[@]}" -o layers
            ENABLE_PROF=1 ./layers
            has_whole_layers layers.c
        done
    done
}
