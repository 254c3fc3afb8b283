/* Only dlclose: a wrapper around dlopen would become its caller, and break the program's RUNPATH.
 */
#include "runtime/unwind/unwind.h"
#include "wrap/wrap.h"

WRAP(int, dlclose, (void *library))
{
    if (!hl_is_active())
        return REAL(dlclose)(library);
    hl_unwind_unloading();
    int result = REAL(dlclose)(library);
    hl_unwind_unloaded();
    return result;
}
