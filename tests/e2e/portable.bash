# For tests of other CPUs, systems and compilers. Load it after common and hits.

# build_into FOLDER ARGUMENT...: runs the project's make with another build folder.
build_into() {
    make -s -j2 -C "$ROOT" BUILD="$1" "${@:2}"
}

# has_whole_layers SOURCE: the profile here, of a build of tests/programs/portable/SOURCE, has the hot line
# under its caller, and no stack that is cut off.
has_whole_layers() {
    local line
    line=$(line_of HOT "portable/$1")
    hotline export --format folded . >stacks
    cat pc_hits_0.txt stacks
    [ $((2 * $(hits_in pc_hits_0.txt " $1: +$line: .*inner"))) -gt "$(hits_in pc_hits_0.txt inner)" ]
    [ "$(grep -c inner stacks)" -eq "$(grep -c 'outer[^;]*;[^;]*inner' stacks)" ]
    run ! grep -F '[callers unknown]' stacks
    rm pc_hits_*
}
