# hotline itself, built with other compilers and against older and newer libraries.
load common
load hits
load portable
load symbols
load unwinding

# GCC 8.5 and glibc 2.28, as in RHEL 8.
OLD=$BUILD/conda/glibc-2.28
OLD_ROOT=$OLD/x86_64-conda-linux-gnu/sysroot
OLD_BUILD=$BUILD/glibc-2.28

# Makes old-gcc, whose programs run on the old glibc wherever they are, and builds the runtime.
use_old_system() {
    needs_conda glibc-2.28
    build_into "$OLD_BUILD" CC="$OLD/bin/x86_64-conda-linux-gnu-gcc" runtime
    ln -sfn ../bin "$OLD_BUILD/bin"
    cat >old-gcc <<END
#!/bin/sh
exec "$OLD/bin/x86_64-conda-linux-gnu-gcc" "\$@" -pthread -ldl -lrt \
    -Wl,--dynamic-linker="$OLD_ROOT/lib64/ld-linux-x86-64.so.2",--disable-new-dtags,-rpath="$OLD_ROOT/lib64"
END
    chmod +x old-gcc
}

# command_works BUILD: that build's command names lines, and disassembles.
command_works() {
    gcc -O2 -g -fopenmp "$PROGRAMS/portable/layers.c" -o layers
    export PATH=$1/bin:$PATH XDG_CACHE_HOME=$PWD/cache
    HOTLINE_BIN=$1/bin/hotline profiled ./layers
    hotline annotate inner . | grep -w imul
    has_whole_layers layers.c
    gcc -O2 -g "$PROGRAMS/header_first.c" -o header_first
    hotline run -o result ./header_first
    [ "$(hits_in result/pc_hits_0.txt 'kernel.h: +5:')" -gt 0 ]
}

# with_binutils VERSION: builds the command against that release's libraries, which are static.
with_binutils() {
    local prefix=$BUILD/conda/binutils-$1 folder=$BUILD/binutils-$1
    needs_conda "binutils-$1"
    build_into "$folder" CFLAGS=-O0 CPPFLAGS="-isystem $prefix/include" LDFLAGS="-no-pie -L$prefix/lib" \
        TESTS=tests/unit/libbfd_test.c command check
    ln -sfn ../lib "$folder/lib"
    run ! grep libbfd < <(readelf -d "$folder/bin/hotline")
    command_works "$folder"

    # These libraries are for this CPU alone.
    aarch64-linux-gnu-gcc -O2 -g "$PROGRAMS/portable/vectors.c" -o foreign
    plant foreign scale
    hotline annotate scale planted.hotline | grep 'no disassembler for aarch64 code'
    places | grep 'vectors.c:9 scale'
}

@test "on glibc 2.28, the unwinder passes its scenarios" {
    use_old_system
    build_plugins ./old-gcc
    for name in own_stacks blocked_stacks loaded_modules; do
        with_unwinder "$OLD_BUILD" ./old-gcc -O2 "$SOURCES/$name.c" -o $name
        ldd $name | grep -F "$OLD_ROOT/lib64/libc.so.6"
        # Before glibc 2.35 the loader does not list other namespaces.
        EXCEPT='thousands|new_namespace' passes_scenarios ./$name
    done
}

@test "on glibc 2.28, the host programs that lean on libc pass" {
    use_old_system
    HOTLINE_TEST_BUILD=$OLD_BUILD "$ROOT/tests/hosts/check.py" --cross "$PWD/old-" --modes preloaded,linked,static \
        cancels_threads dlopen_churn forks_workers main_ends_first own_allocator spawns_children \
        threads_made_by_libc works_outside_main
}

@test "built by Clang, the runtime and the command work" {
    build_into "$BUILD/clang" CC=clang-22 CFLAGS=-O2 all
    LIBRARY=$BUILD/clang/lib/libhotline.so command_works "$BUILD/clang"
    with_unwinder "$BUILD/clang" clang-22 -O2 "$SOURCES/own_stacks.c" -o own_stacks
    passes_scenarios ./own_stacks
    HOTLINE_TEST_BUILD=$BUILD/clang "$ROOT/tests/hosts/check.py" --modes linked,static throws_exceptions forks_workers
}

@test "a compiler that is too old for the command is named" {
    run -2 build_into "$PWD/old" CC=aarch64-linux-gnu-gcc-12 command
    [[ $output == *"needs GCC 16 or Clang 22"*aarch64-linux-gnu-gcc-12* ]]
}

@test "the command works with binutils 2.36" {
    with_binutils 2.36
}

@test "the command works with binutils 2.46" {
    with_binutils 2.46
}
