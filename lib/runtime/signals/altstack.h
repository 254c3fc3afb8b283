/* Every known thread has an alternate signal stack, so that our handlers need nothing of its own
 * stack. It is ours unless the program sets one; the program sees only its own. Signal-safe. */
#ifndef HL_RUNTIME_ALTSTACK_H
#define HL_RUNTIME_ALTSTACK_H

#include "runtime/threads.h"

/* SELF is the calling thread. */
void hl_altstack_install(struct hl_thread *self);
void hl_altstack_remove(struct hl_thread *self);

/* Stands in for sigaltstack. Returns 0 or -errno. */
long hl_altstack_change(struct hl_thread *self, const stack_t *wanted, stack_t *old);

bool hl_is_on_program_altstack(void);

#endif
