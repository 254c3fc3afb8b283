#!/usr/bin/env bats
# What a new user does: unpacks the tarball, follows the README and docs/install.md, and deletes the
# source. The tests run in order, and share one build.
load common

readonly SOURCE=$BATS_FILE_TMPDIR/source PREFIX=$BATS_FILE_TMPDIR/hotline

setup_file() {
    git -C "$ROOT" rev-parse HEAD >/dev/null || return 0
    unset MAKEFLAGS MAKELEVEL BUILD
    make -sC "$ROOT" dist DIST="$BATS_FILE_TMPDIR/source.tar.gz"
    mkdir "$SOURCE"
    tar -xzf "$BATS_FILE_TMPDIR/source.tar.gz" -C "$SOURCE" --strip-components=1
    export BATS_TEST_TIMEOUT=400
}

setup() {
    [ -e "$BATS_FILE_TMPDIR/source.tar.gz" ] || lacks "needs a git checkout"
    cd "$BATS_TEST_TMPDIR" || return
    PATH=${PATH//"$BUILD/bin:"/}
    unset MAKEFLAGS MAKELEVEL BUILD JOBS FILTER
    export HOME=$BATS_FILE_TMPDIR
    export CFLAGS='-O1 -fstack-protector-strong -D_FORTIFY_SOURCE=2' LDFLAGS=-Wl,--defsym=packaged=1
}

# hits_at TEXT FILE:LINE
hits_at() {
    awk -v place="$2:" '$3 $4 == place { hits += $2 } END { print hits + 0 }' "$1"
}

# follow PAGE N: runs the page's Nth block of commands, in this shell.
follow() {
    local commands
    commands=$(doc_block "$1" sh "$2")
    eval "$commands"
}

@test "make runtime needs neither libbfd nor MPI, and its library needs libc alone" {
    make -sC "$SOURCE" runtime
    [ ! -e "$SOURCE/build/command" ]
    run -0 readelf -d "$SOURCE/build/lib/libhotline.so"
    run ! grep -Ev 'libc\.so|ld-linux|libpthread|libdl|librt' <(grep NEEDED <<<"$output")
}

@test "the README's two commands show a hot line and run the tests" {
    cd "$SOURCE"
    mkdir tests/node_modules # this run's tests need nothing from npm
    touch tests/node_modules/.package-lock.json
    TESTS=tests/unit/settings_property_test.c run -0 follow README.md 1
    [[ $output == *"example.c:20"* ]]
    [ "${lines[-1]}" = "2 passed, 0 failed" ]
}

@test "who may not install a missing package is told the command" {
    cp -r "$SOURCE/make" .
    echo "a-package-that-is-missing" >>make/packages/build
    mkdir stubs
    printf '#!/bin/sh\necho 1000\n' >stubs/id
    ln -s /bin/false stubs/sudo
    chmod +x stubs/id
    PATH=$PWD/stubs:$PATH run -1 make/provide build
    [[ $output == *"sudo apt-get install -y --no-install-recommends a-package-that-is-missing" ]]
}

@test "make tests builds programs that check sampling" {
    cd "$SOURCE"
    follow docs/install.md 2 >"$BATS_TEST_TMPDIR/out"
    read -r heavy light < <(grep -m1 -o 'test_pf.c:[0-9]*' "$BATS_TEST_TMPDIR/out" | xargs)
    for text in pc_hits_0.txt pc_hits_1.txt; do
        [ "$(hits_at $text "$light")" -gt 0 ]
        [ "$(hits_at $text "$heavy")" -gt "$(hits_at $text "$light")" ]
    done
}

@test "make tests builds programs that check dumps" {
    for launch in "$SOURCE/build/tests/test_db_serial" "mpirun -n 2 $SOURCE/build/tests/test_db_mpi"; do
        $launch >out 2>err 3>&- &
        local pid=$!
        eventually grep -q "^rank 0" out
        kill -USR2 "$(sed -n 's/^rank 0.*-USR2 \([0-9]*\).*/\1/p' out)"
        eventually grep -q 'stuck.*test_db.c' err
        kill $pid
        wait $pid || true
        rm out err
    done
}

@test "a packager's DESTDIR and flags are honoured" {
    make -sC "$SOURCE" install DESTDIR="$PWD/stage" PREFIX=/opt/hl
    cd stage/opt/hl
    ls bin/hotline lib/libhotline.so include/hotline.h share/man/man1/hotline.1 \
        share/bash-completion/completions/hotline lib/pkgconfig/hotline{,-mpi}.pc
    grep -q '^-L/opt/hl/lib ' share/hotline/serial.flag
    grep -q '^-L/opt/hl/lib ' share/hotline/mpi.flag
    run ! grep -rl "$BATS_TEST_TMPDIR" .
    nm bin/hotline | grep -qw packaged
    nm lib/libhotline.so | grep -qw packaged
    nm -D bin/hotline | grep -q __stack_chk_fail
}

@test "PREFIX may be relative, or start with a tilde" {
    make -sC "$SOURCE" install PREFIX=relative
    grep -q "^-L$SOURCE/relative/lib " "$SOURCE/relative/share/hotline/serial.flag"
    make -sC "$SOURCE" install 'PREFIX=~/tilde'
    grep -q "^-L$HOME/tilde/lib " "$HOME/tilde/share/hotline/serial.flag"
}

@test "once installed, a linked program finds the command, with the source deleted" {
    (cd "$SOURCE" && follow README.md 2 && follow docs/install.md 1)
    rm -r "$SOURCE"
    # shellcheck disable=SC2046
    gcc -O2 -g "$ROOT/docs/example.c" -o app $(cat "$PREFIX/share/hotline/serial.flag")
    ENABLE_PROF=1 ./app
    [ "$(hits_at pc_hits_0.txt example.c:20)" -gt 0 ]
}

@test "the README's commands work as shown" {
    export PATH=$PREFIX/bin:$PATH
    cp "$ROOT/docs/example.c" app.c
    run -0 follow README.md 3
    [[ $output == *app.c:20*multiply* ]]
    [ -s profile.html ]
    run -0 follow README.md 4
    [ "$(hits_at pc_hits_0.txt app.c:20)" -gt 0 ]
}

@test "the three ways in work as docs/runtime.md shows" {
    gcc -O2 -g -c "$ROOT/docs/example.c" -o app.o
    gcc app.o -o app
    follow docs/runtime.md 1
    [ "$(hits_at pc_hits_0.txt example.c:20)" -gt 0 ]
    nm app | grep -qw __wrap_MPI_Init
}

@test "the installed folder can be moved, and needs no privilege" {
    local unprivileged=()
    mv "$PREFIX" "$PREFIX-moved"
    gcc -O2 -g "$ROOT/docs/example.c" -o app
    if [ "$(id -u)" -eq 0 ]; then
        chmod a+x "$BATS_RUN_TMPDIR"
        chown nobody .
        unprivileged=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    fi
    export XDG_CACHE_HOME=$PWD/cache

    run -0 "${unprivileged[@]}" "$PREFIX-moved/bin/hotline" run ./app
    [[ $output == *multiply*example.c* ]]
    "${unprivileged[@]}" env ENABLE_PROF=1 LD_PRELOAD="$PREFIX-moved/lib/libhotline.so" ./app
    [ "$(hits_at pc_hits_0.txt example.c:20)" -gt 0 ]
}

@test "the documented lines link it from a Makefile and from CMake" {
    export PATH=$PREFIX-moved/bin:$PATH PKG_CONFIG_PATH=$PREFIX-moved/lib/pkgconfig CFLAGS='-O2 -g'
    unset LDFLAGS
    { cat "$ROOT/docs/example.c" && echo '#include <hotline.h>'; } >app.c
    doc_block docs/install.md make >Makefile
    make app
    printf 'cmake_minimum_required(VERSION 4.4)\nproject(app C)\nadd_executable(app app.c)\n' >CMakeLists.txt
    doc_block docs/install.md cmake >>CMakeLists.txt
    cmake -S . -B by_cmake
    cmake --build by_cmake

    for app in app by_cmake/app; do
        ENABLE_PROF=1 OUT_PATTERN=$app.txt ./$app
        [ "$(hits_at $app.txt app.c:20)" -gt 0 ]
    done
}
