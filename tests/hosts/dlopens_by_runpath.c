// Loads a plugin by its bare name, which only the program's own RUNPATH can find.
// A profiler must not become the caller of dlopen.
// build: mkdir private && gcc -O2 -g -shared -fPIC -DLIBRARY $SRC -o private/libfound.so && gcc -O2 -g $SRC -o $OUT -ldl -Wl,--enable-new-dtags,-rpath,\$ORIGIN/private
// exit: 0
// hot: found_by_runpath
// not: static (it needs the dynamic loader)
#include "host.h"

#ifdef LIBRARY
HOT void found_by_runpath(void) { WORK(); }
#else
int main(void)
{
    call_plugin(dlopen("libfound.so", RTLD_NOW), "found_by_runpath");
    return ok();
}
#endif
