#!/usr/bin/env bats
# Names and lines: from every kind of debug info, and never from the wrong place.
load common
load symbols

# Each row of planted.hotline has the file and line that llvm-symbolizer gives.
agrees_with_llvm() {
    hotline hits planted.hotline | awk '/^0x/ { print $1 $3 $4 }' >ours
    cut -d: -f1 ours | llvm-symbolizer -e "$1" --output-style=JSON | jq -r '.Address + ":" +
        (.Symbol[0] | if .Line > 0 then "\(.FileName | sub(".*/"; "")):\(.Line):" else "??:0:" end)' >theirs
    diff ours theirs
    [ "$(grep -vc '??' ours)" -gt $(($(wc -l <ours) / 3)) ]
}

build_kernel() {
    gcc -O2 -g -Wl,--build-id "$@" "$PROGRAMS/header_first.c" -o app
    plant app kernel
}

split_off_debug_info() {
    objcopy --only-keep-debug "$@" app app.dbg
    strip app
}

@test "a real run gives the text in the promised form, and kernel.h:5" {
    gcc -O2 -g -Wl,--build-id "$PROGRAMS/header_first.c" -o app
    profiled timeout --foreground 0.5 ./app || true
    eventually test -f pc_hits_0.txt
    head -1 pc_hits_0.txt |
        grep -E '^# hotline rank 0, pid [0-9]+, [0-9]+ hits, [0-9]+\.[0-9]{2} ms of CPU time per hit$'
    grep -E "^# module $PWD/app build-id [0-9a-f]{40}\$" pc_hits_0.txt
    read -r address hits _ < <(sort -k2 -nr pc_hits_0.txt)
    grep -Fx "$(printf '%s %9d %18s: %5d: %19s' "$address" "$hits" kernel.h 5 kernel)" pc_hits_0.txt
    hotline hits pc_hits_0.hotline | diff - pc_hits_0.txt
}

@test "lines agree with LLVM's for every compiler, DWARF version and linker" {
    while read -r -a build; do
        echo "${build[*]}"
        "${build[@]}" "$PROGRAMS/inlined.cpp" -o app
        plant app
        agrees_with_llvm app
    done <<'END'
g++ -O0 -g
g++ -O2 -g -gz
g++ -O2 -gdwarf-4 -no-pie -fuse-ld=gold
g++ -O2 -g -gdwarf64
g++ -O2 -g -gsplit-dwarf
g++ -O2 -g -flto
clang++ -O2 -g
clang++ -O2 -g -gsplit-dwarf -fuse-ld=lld
END
}

@test "lines agree with LLVM's all over libc and CPython" {
    for binary in "$(realpath "$(gcc -print-file-name=libc.so.6)")" "$(realpath /usr/bin/python3)"; do
        read -r size start < <(objdump -h "$binary" | awk '$2 == ".text" { print "0x" $3, "0x" $4 }')
        seq $((start)) $((size / 1500)) $((start + size - 1)) | xargs printf '%x\n' |
            "$ROOT/tests/e2e/plant_hits.py" "$binary" planted.hotline
        agrees_with_llvm "$binary"
    done
}

@test "inlined C++ functions have qualified names, also under split DWARF, LTO and dwz" {
    for flag in -g -gsplit-dwarf -flto dwz; do
        g++ -O2 -g "${flag/dwz/-g}" "$PROGRAMS/inlined.cpp" -o app
        if [ "$flag" = dwz ]; then
            cp app twin
            dwz -m shared.dwz app twin
        fi
        plant app
        places >found
        grep -Fx 'inlined.cpp:29 (anonymous namespace)::Square::operator()' found
        grep -Fx 'inlined.cpp:38 main::{lambda#1}::operator()' found
        grep -Fx 'inlined.cpp:39 main::{lambda#2}::operator()' found
        grep -F 'physics::Grid<double>::operator<(physics::Grid<double> const&) const' found
        hotline export --format folded planted.hotline | grep -E 'main.*;.*Grid.*sum.*;.*Square'
    done
}

@test "Fortran procedures have their module's name, and own their OpenMP regions" {
    for flag in -g -g0; do
        mpif90 -O2 "$flag" -fopenmp "$PROGRAMS/stencil.f90" -o app
        plant app __kernels_MOD_residual._omp_fn.0
        [ "$(places | cut -d' ' -f2 | sort -u)" = kernels::residual ]
    done
}

@test "the lines of code that the linker dropped are not given to real code" {
    {
        echo 'volatile int sink; void unused(void) {'
        seq -f 'sink *= %g;' 2000
        echo '}'
        echo 'int main(void) { return sink + 1; }'
    } >big.c
    gcc -O2 -g -ffunction-sections -Wl,--gc-sections big.c -o app
    plant app main
    [ "$(places)" = "big.c:2003 main" ]
}

@test "stripped code gets no neighbour's name, and one line of advice" {
    build_kernel -rdynamic
    start=$(instructions app kernel | head -1)
    strip app
    [ "$(places)" = "??:0 ??" ]
    hotline hits planted.hotline | grep -x '# no lines for 100.0% of the hits: app has no debug info.* -g .*'
    hotline report --by function planted.hotline | grep -F "app+$start"
}

@test "a stripped file's compressed symbol table gives names" {
    build_kernel -g0
    split_off_debug_info
    xz app.dbg
    objcopy --add-section .gnu_debugdata=app.dbg.xz app
    [ "$(places)" = "??:0 kernel" ]
}

@test "a linkage stub is named for its function, with every linker" {
    for flags in -fuse-ld=bfd -fuse-ld=gold -fuse-ld=lld '-fcf-protection -Wl,-z,ibtplt'; do
        # shellcheck disable=SC2086
        gcc -O2 $flags "$PROGRAMS/loops.c" -o app
        objdump -d app | sed -n 's/.*call *\([0-9a-f]*\) <rand@plt>/\1/p' |
            "$ROOT/tests/e2e/plant_hits.py" app planted.hotline
        [ "$(places)" = "??:0 rand@plt" ]
    done
}

@test "a debug file is found by its link, and by build id under --debug-dir" {
    build_kernel
    split_off_debug_info --compress-debug-sections
    objcopy --add-gnu-debuglink=app.dbg app
    places | grep -x 'kernel.h:5 kernel'

    id=$(readelf -n app | sed -n 's/.*Build ID: //p')
    mkdir -p "debug/.build-id/${id:0:2}"
    mv app.dbg "debug/.build-id/${id:0:2}/${id:2}.debug"
    [ "$(places)" = "??:0 ??" ]
    places --debug-dir debug | grep -x 'kernel.h:5 kernel'
}

@test "debug info that arrives after resolving is used" {
    build_kernel
    split_off_debug_info
    hotline resolve planted.hotline
    run ! grep kernel.h planted.txt
    mv app.dbg app.debug
    places | grep -x 'kernel.h:5 kernel'
}

@test "a rebuilt binary is never used, with a build id or without" {
    for style in sha1 none; do
        build_kernel -Wl,--build-id=$style
        mkdir -p old
        cp -p app old/
        gcc -O1 -g -Wl,--build-id=$style "$PROGRAMS/loops.c" -o app
        [ "$(places)" = "??:0 ??" ]
        hotline hits planted.hotline | grep 'app has changed since the run'
        places --debug-dir old | grep -x 'kernel.h:5 kernel'
        places --path-map "$PWD=$PWD/old" | grep -x 'kernel.h:5 kernel'
    done
}

@test "without a build id, the time must match to the nanosecond, or have lost its fraction" {
    gcc -O2 -g -Wl,--build-id=none "$PROGRAMS/header_first.c" -o app
    touch -d @2000000000.25 app
    plant app kernel
    touch -d @2000000000.75 app
    [ "$(places)" = "??:0 ??" ]
    touch -d @2000000000 app
    places | grep -x 'kernel.h:5 kernel'
}

@test "another build's debug file is never used" {
    gcc -O1 -g -Wl,--build-id=none "$PROGRAMS/loops.c" -o other
    build_kernel -Wl,--build-id=none
    instructions app kernel >addresses
    split_off_debug_info
    objcopy --add-gnu-debuglink=app.dbg app
    "$ROOT/tests/e2e/plant_hits.py" app planted.hotline <addresses
    places | grep -x 'kernel.h:5 kernel'
    cp other app.dbg
    [ "$(places)" = "??:0 ??" ]
}

@test "damaged debug info costs the lines, not the names" {
    build_kernel
    yes | head -c 400 >junk
    objcopy --update-section .debug_info=junk app
    [ "$(places)" = "??:0 kernel" ]
}

@test "hits --all lists every instruction, with or without the binary" {
    build_kernel
    instructions app kernel >expected
    sed -n 3p expected | "$ROOT/tests/e2e/plant_hits.py" app planted.hotline
    hotline resolve planted.hotline
    hotline hits --all planted.hotline >with
    grep -o '^0x[0-9a-f]*' with | diff - expected
    [ "$(awk '{ sum += $2 } END { print sum }' with)" = 1 ]
    rm app
    hotline hits --all planted.hotline | cut -d: -f1-3 | diff - <(cut -d: -f1-3 with)
}

@test "the cache answers a second time, and survives damage" {
    export XDG_CACHE_HOME=$PWD/cache
    build_kernel
    places >expected
    strace -f -o calls -e trace=clone,clone3 hotline hits planted.hotline
    run ! grep clone calls
    for file in cache/hotline/*; do
        printf 'junk' | dd of="$file" bs=1 seek=40 conv=notrunc
    done
    places | diff - expected
    strace -f -o calls -e trace=clone,clone3 hotline hits planted.hotline
    run ! grep clone calls
}

@test "the cache is private, follows no link, and is bounded" {
    export XDG_CACHE_HOME=$PWD/cache
    build_kernel
    mkdir cache elsewhere
    ln -s ../elsewhere cache/hotline
    places | grep -x 'kernel.h:5 kernel'
    [ -z "$(ls elsewhere)" ]

    rm cache/hotline
    places
    [ "$(stat -c %a cache/hotline)" = 700 ]
    truncate -s 300M cache/hotline/old.dwarf
    build_kernel -O1
    places
    [ ! -e cache/hotline/old.dwarf ]
}

@test "resolve serves the good profiles of a folder, and names the bad one" {
    build_kernel
    mkdir result
    cp planted.hotline result/good.hotline
    head -c 100 planted.hotline >result/bad.hotline
    run -1 hotline resolve result
    [[ $output == *bad.hotline* ]]
    [ "${#lines[@]}" = 1 ]
    grep kernel.h result/good.txt
}

@test "resolve --live leaves the profile alone" {
    build_kernel
    cp planted.hotline before
    hotline resolve --live --text elsewhere.txt planted.hotline
    grep kernel.h elsewhere.txt
    cmp planted.hotline before
}

@test "many ranks share one file of symbols, and read without the binary" {
    gcc -O2 -g -I"$PROGRAMS" -x c - -o app <<<'#include "burn.h"
        int main(void) { BURN(0.012); }'
    for rank in $(seq 0 69); do
        PMI_RANK=$rank PMI_SIZE=70 ENABLED_PROC=ALL HOTLINE_RUN=0123456789abcdef HOTLINE_SUPERVISED=1 \
            OUT_PATTERN=job/pc_hits_%d.txt profiled ./app
    done
    cp job/pc_hits_9.hotline before
    hotline resolve job
    cmp job/pc_hits_9.hotline before
    [ "$(find job -name '*.txt' | wc -l)" = 70 ]
    rm app
    hotline hits job | grep ' main$'
}
