// Uses Intel's ITT API and nothing of hotline's.
#include "burn.h"

#if __has_include(<ittnotify.h>)
#include <ittnotify.h>

HOT void in_task(void)
{
    BURN(0.03);
}
HOT void while_paused(void)
{
    BURN(0.1);
}
HOT void while_resumed(void)
{
    BURN(0.1);
}

int main(void)
{
    // Made before the collector is loaded.
    __itt_domain *domain = __itt_domain_create("solver");
    __itt_string_handle *early = __itt_string_handle_create("assemble");

    __itt_thread_set_name("the conductor of it all");
    __itt_string_handle *late = __itt_string_handle_create("factor");
    __itt_string_handle *again = __itt_string_handle_create("factor");
    CHECK(late == again, "one name gave two handles");
    for (int i = 0; i < 3; i++) {
        __itt_frame_begin_v3(domain, NULL);
        __itt_task_begin(domain, __itt_null, __itt_null, i ? late : early);
        in_task();
        __itt_task_end(domain);
        __itt_frame_end_v3(domain, NULL);
    }
    __itt_pause();
    while_paused();
    __itt_resume();
    while_resumed();
    return ok();
}
#endif
