// Runs a plugin that dlmopen loaded, with a second copy of the C library.
// A profiler must look beyond the loader's first list of modules.
// build: gcc -O2 -g -pthread -shared -fPIC -DLIBRARY $SRC -o $OUT.so && gcc -O2 -g $SRC -o $OUT -ldl
// exit: 0
// hot: in_new_namespace
// not: static (it needs the dynamic loader)
#include "host.h"

#ifdef LIBRARY
HOT void in_new_namespace(void) { WORK(); }
#else
int main(void)
{
    char path[PATH_MAX];

    own_path(path, ".so");
    call_plugin(dlmopen(LM_ID_NEWLM, path, RTLD_NOW), "in_new_namespace");
    return ok();
}
#endif
