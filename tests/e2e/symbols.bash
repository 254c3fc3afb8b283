# Profiles with hits at known addresses.

# instructions BINARY [SYMBOL]: the address of each instruction of SYMBOL, or of all of .text.
instructions() {
    local part=--section=.text
    [ -z "${2:-}" ] || part=--disassemble=$2
    objdump -d "$part" --no-show-raw-insn "$1" | sed -n 's/^  *\([0-9a-f]*\):\t.*/0x\1/p'
}

# plant BINARY [SYMBOL]: writes planted.hotline, with a hit on each of those instructions.
plant() {
    instructions "$@" | "$ROOT/tests/e2e/plant_hits.py" "$1" planted.hotline
}

# places [ARGUMENT]...: the distinct "file:line function" of planted.hotline's rows.
places() {
    hotline hits planted.hotline "$@" |
        sed -n 's/^0x[0-9a-f]*: *[0-9]* *\([^ ]*\): *\([0-9]*\): */\1:\2 /p' | sort -u
}
