#!/usr/bin/env bats
# `hotline run` around a serial program.
# shellcheck disable=SC2016,SC2154 # inner shells expand; `run` sets $stderr
load jobs

setup_file() {
    cc -O2 -g "$PROGRAMS/counts_signals.c" -o "$BIN/counts_signals"
    printf '#include "burn.h"\nint main(void) { BURN(0.05); return ok(); }\n' >"$BIN/app.c"
    cc -O2 -g -I"$PROGRAMS" "$BIN/app.c" -o "$BIN/app"
    cc -O2 -g -I"$PROGRAMS" "$BIN/app.c" -static -o "$BIN/static"
    cc -O2 "$PROGRAMS/without_perf_events.c" -o "$BIN/without_perf_events"
}

teardown() {
    touch stop
}

# Starts counts_signals under `hotline run`, whose pid is in $job and leads a process group.
start_listener() {
    set -m
    hotline run "$@" >out 2>err 3>&- &
    job=$!
    set +m
    eventually test -e heard.0
}

@test "the job keeps stdin and stdout, and the summary goes to stderr" {
    run -0 --separate-stderr hotline run sh -c "cat; $BIN/app" <<<hello
    [ "$output" = $'hello\nok' ]
    one_summary "$stderr"
    has_hits <(cat hotline-app-001/pc_hits_0*.txt) main
}

@test "each run gets a new folder, named after the program behind launchers and wrappers" {
    printf '#!/bin/sh\nexec "$@"\n' >wrap.sh
    chmod +x wrap.sh
    hotline run "$BIN/app"
    hotline run env A=1 nice -n 1 "$BIN/app"
    mkdir hotline-app-041
    hotline run ./wrap.sh "$BIN/app"
    [ "$(echo hotline-*/pc_hits_0.txt)" = "$(echo hotline-app-{001,002,042}/pc_hits_0.txt)" ]
}

@test "runs that start together do not mix" {
    for _ in 1 2 3 4; do
        hotline run "$BIN/app" 3>&- &
        pids+=($!)
    done
    wait "${pids[@]}"
    [ "$(echo hotline-*/*.hotline)" = "$(echo hotline-app-00{1,2,3,4}/pc_hits_0.hotline)" ]
}

@test "-o keeps an older result apart, and other files in place" {
    folder='deep/100% of: it'
    hotline run -o "$folder" "$BIN/app"
    cp "$folder/pc_hits_0.hotline" first
    echo mine >"$folder/notes"
    run -0 hotline run -o "$folder/" "$BIN/app"
    [[ $output == *"now in $folder/previous-001"* ]]
    cmp first "$folder/previous-001/pc_hits_0.hotline"
    run ! cmp -s first "$folder/pc_hits_0.hotline"
    [ "$(cat "$folder/notes")" = mine ]
}

@test "-o leaves a run that is still going alone" {
    start_listener -o out.d "$BIN/counts_signals"
    run -0 hotline run -o out.d "$BIN/app"
    [[ $output == *"another run is still using out.d"* ]]
    touch stop
    wait "$job"
    grep -q counts_signals out.d/pc_hits_0.txt
    has_hits out.d/also-001/pc_hits_0.txt main
}

@test "a folder that cannot be made stops the run before the job starts" {
    touch file
    run -1 hotline run -o file/result touch started
    [[ $output == *"file/result: Not a directory"* ]]
    [ ! -e started ]
}

@test "it ends with the command's status, or by its signal" {
    run -42 hotline run sh -c "$BIN/app; exit 42"
    one_summary "$output"
    run -0 python3 -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:]).returncode)' \
        hotline run sh -c "$BIN/app"'; kill -SEGV $$'
    [ "${lines[-1]}" = -11 ]
    one_summary "$output"
}

@test "a command that cannot run gives a shell's status, one line and no folder" {
    run -127 hotline run no-such-program
    [ "$output" = "hotline: no-such-program: command not found" ]
    touch plain
    run -126 hotline run ./plain
    [ "$output" = "hotline: cannot run ./plain: Permission denied" ]
    cp "$BIN/app" foreign
    printf '\x2b' | dd of=foreign bs=1 seek=18 conv=notrunc status=none # e_machine: SPARC
    run -126 hotline run ./foreign
    [[ $output == *"another architecture"* ]]
    [ "$(ls -A)" = $'foreign\nplain' ]
}

@test "the job inherits ignored and blocked signals, descriptors and the user's preload" {
    show='grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd'
    start=(env "--ignore-signal=HUP,CHLD" --block-signal=ALRM)
    [ "$("${start[@]}" hotline run bash -c "$show")" = "$("${start[@]}" bash -c "$show")" ]
    run -0 --separate-stderr env LD_PRELOAD=libm.so.6 hotline run printenv LD_PRELOAD
    [ "$output" = "libm.so.6:$(realpath "$LIBRARY")" ]
}

@test "a program built with AddressSanitizer runs" {
    gcc -g -fsanitize=address -I"$PROGRAMS" "$BIN/app.c" -o checked
    hotline run -o result ./checked
    has_hits result/pc_hits_0.txt main
}

@test "an install works after a move to a path with a space and a colon" {
    mkdir -p 'my: tools'/{bin,lib}
    cp "$BUILD/bin/hotline" 'my: tools/bin'
    run -1 'my: tools/bin/hotline' run "$BIN/app"
    [[ $output == *"cannot find the library"* ]]
    cp "$LIBRARY" 'my: tools/lib'
    ln -s 'my: tools/bin/hotline' link
    ./link run -o result "$BIN/app"
    has_hits result/pc_hits_0.txt main
}

@test "it says why a static program or a launcher leaves no profile" {
    run -0 hotline run "$BIN/static"
    [[ $output == *"no profile: $BIN/static is linked statically"*serial.flag* ]]
    run -0 hotline run sh -c :
    [[ $output == *"no profile: sh counts as a launcher"* ]]
    [ -z "$(ls -A)" ]
}

@test "it says why a setgid program leaves no profile" {
    cp "$BIN/app" privileged
    chgrp "$(id -G | tr ' ' '\n' | grep -vx "$(id -g)" | head -1 | grep . || echo 1)" privileged ||
        skip "needs a second group"
    chmod g+s privileged
    findmnt -no OPTIONS -T . | grep -qv nosuid || skip "needs a filesystem that allows setgid"
    run -0 hotline run ./privileged
    [[ $output == *"no profile: ./privileged is setuid, setgid"* ]]
}

@test "bad settings are refused before the job starts" {
    for option in --hz=fast --ranks=1-0 --delay=soon --storage= --dump-signals=KILL --event=nonsense \
        --stuck-after=0; do
        run -2 hotline run "$option" touch started
        [[ ${lines[0]} == "hotline: ${option%=*}: "* ]]
    done
    for variable in HOTLINE_HZ=0 ENABLED_PROC=x OUT_PATTERN=%n HOTLINE_EVENT=nonsense; do
        run -2 env "$variable" hotline run touch started
        [[ ${lines[0]} == *"${variable%=*}"* ]]
    done
    run -2 hotline run
    [ -z "$(ls -A)" ]
}

@test "options become variables, and win over them" {
    run -0 --separate-stderr env HOTLINE_HZ=bad hotline run --hz 100 --wall \
        printenv HOTLINE_HZ HOTLINE_WALL ENABLED_PROC
    [ "$output" = $'100\n1\nALL' ]
}

@test "libpfm's names of events are translated" {
    run --separate-stderr hotline run --event PERF_COUNT_SW_PAGE_FAULTS printenv HOTLINE_EVENT
    [[ $stderr != *denied* ]] || lacks "perf events are denied here"
    [ "$output" = PERF_COUNT_SW_PAGE_FAULTS=1:0x2:0x0 ]
    run -1 hotline run --event context-switches true
    [[ $output == *"happens in the kernel"* ]]
}

@test "without perf events, an event is refused and a high rate falls back, in one line each" {
    run -1 "$BIN/without_perf_events" hotline run --event page-faults touch started
    [ ${#lines[@]} -eq 1 ]
    [[ $output == *"cannot sample on page-faults: perf events are denied"* ]]
    [ ! -e started ]
    run -0 "$BIN/without_perf_events" hotline run --hz 5000 "$BIN/app"
    [ "$(grep -c denied <<<"$output")" -eq 1 ]
    one_summary "$output"
}

@test "a signal reaches the program once, whether sent to hotline or to the process group" {
    start_listener "$BIN/counts_signals"
    kill -HUP "$job"
    eventually heard heard.0 H
    kill -INT -- "-$job"
    eventually heard heard.0 HI
    kill -USR1 -- "-$job"
    eventually heard heard.0 HIU
    kill -USR1 "$job"
    eventually heard heard.0 HIUU
    kill -TERM "$job"
    wait "$job" || status=$?
    [ "$status" -eq 143 ]
    heard heard.0 HIUU
    one_summary "$(cat err)"
}

@test "Ctrl-C on a terminal reaches the program once" {
    run -0 python3 - "$BIN/counts_signals" <<'END'
import os, pty, sys, time
pid, terminal = pty.fork()
if pid == 0:
    os.execvp("hotline", ["hotline", "run", sys.argv[1]])
while not os.path.exists("heard.0"):
    time.sleep(0.01)
os.write(terminal, b"\x03")
while not os.path.getsize("heard.0"):
    time.sleep(0.01)
time.sleep(0.1)
open("stop", "w").close()
text = b""
while b"Next:" not in text:
    text += os.read(terminal, 4096)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
END
    heard heard.0 I
}

@test "dump signals reach a program below a script, and kill neither" {
    start_listener sh -c "$BIN/counts_signals dumps; echo survived"
    kill -USR2 "$job"
    eventually grep -q counts_signals.c: err
    touch stop
    wait "$job"
    [ "$(cat out)" = $'ok\nsurvived' ]
}

@test "killing hotline kills the job, and the profile stays readable" {
    start_listener -o result "$BIN/counts_signals"
    kill -KILL "$job"
    eventually sh -c 'hotline report result 2>&1 | grep -q "cut short"'
}

@test "a process that outlives the command goes on recording" {
    hotline run -o result sh -c "$BIN/counts_signals >&- 2>&- 3>&- & until [ -e heard.0 ]; do :; done"
    run -0 hotline report result
    [[ $output == *"still running"* ]]
    touch stop
    eventually sh -c '! hotline report result 2>&1 | grep -qE "still running|cut short"'
}

@test "a run inside a run has its own result" {
    run -0 hotline run -o outer sh -c "hotline run -o inner $BIN/app; $BIN/app"
    [ "$(grep -l app.c inner/*.txt | wc -l)" -eq 1 ]
    [ "$(grep -l app.c outer/*.txt | wc -l)" -eq 1 ]
}

@test "--html writes the page into the result" {
    run -0 hotline run --html -o result "$BIN/app"
    [[ $output == *"wrote result/hotline.html"* ]]
    grep -qi '<!doctype html' result/hotline.html
}

@test "the commands in docs/run.md work" {
    cp "$BIN/app" .
    sh -ec "$(doc_block docs/run.md sh)"
    has_hits before/pc_hits_0.txt main
}
