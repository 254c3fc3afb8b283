# The profiles that the page and the exports are tested on.

# profile_phases RESULT [SCALE]: two ranks of tests/programs/phases.c.
profile_phases() {
    [ -x phases ] || mpicc.openmpi -O2 -g -I"$ROOT/include" "$PROGRAMS/phases.c" -pthread -o phases
    hotline run --wall -o "$1" mpirun.openmpi -n 2 ./phases "${2:-1}" 2>"$1.log"
}

# profile_hostile RESULT: a program whose names, paths and source all look like markup, or like the
# syntax of some export, and hold bytes that are not UTF-8.
profile_hostile() {
    local folder=$'<img src=x onerror=window.broken=1>\xff&amp;'
    mkdir "$folder"
    cat >"$folder/<!--<script>.c" <<'END'
#include "burn.h"
#include <hotline.h>
HOT void spin(void)
{
    BURN(0.2); // </script><script>window.broken=1</script> "DATA" %s $& \u003c
}
int main(void)
{
    hotline_region_begin("</option>\"\n<b>&x=1#\xff");
    spin();
    hotline_region_end();
}
END
    gcc -O2 -g -I"$ROOT/include" -I"$PROGRAMS" "$folder"/*.c -o "$folder/<b>"
    gcc -O2 -I"$ROOT/include" -I"$PROGRAMS" -c "$folder"/*.c -o plain.o
    objcopy --redefine-sym $'spin=(1) </script>;"\\\n<svg onload=window.broken=1>\xff' plain.o
    gcc plain.o -o "$folder/__proto__"
    # shellcheck disable=SC2016
    hotline run -o "$1" sh -c '"$0/<b>" && "$0/__proto__"' "./$folder" 2>"$1.log"
}
