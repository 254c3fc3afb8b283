#include "runtime/auxiliary.h"

#include <errno.h>
#include <sys/auxv.h>

#ifndef AT_MINSIGSTKSZ /* glibc 2.28 */
#define AT_MINSIGSTKSZ 51
#endif

struct hl_auxiliary hl_auxiliary;

void hl_read_auxiliary(void)
{
    int host_errno = errno;

    hl_auxiliary = (struct hl_auxiliary){
        .headers = getauxval(AT_PHDR),
        .header_count = getauxval(AT_PHNUM),
        .entry = getauxval(AT_ENTRY),
        .executable_name = getauxval(AT_EXECFN),
        .loader = getauxval(AT_BASE),
        .vdso = getauxval(AT_SYSINFO_EHDR),
        .stack_top = getauxval(AT_RANDOM),
        .page_size = getauxval(AT_PAGESZ),
        .signal_frame_size = getauxval(AT_MINSIGSTKSZ),
        .cpu_features = getauxval(AT_HWCAP),
    };
    errno = host_errno;
}
