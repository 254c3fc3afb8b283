/* The threads that the runtime knows. Signal-safe; no lock. */
#ifndef HL_RUNTIME_THREADS_H
#define HL_RUNTIME_THREADS_H

#include "runtime/os.h"
#include "runtime/record/profile.h"
#include "runtime/sampling/regions.h"

/* Mostly untouched. It is the thread's alternate signal stack, unless the program sets its own. */
enum { HL_HANDLER_STACK_SIZE = 256 * 1024 };

enum hl_slot_state { HL_SLOT_FREE, HL_SLOT_STARTING, HL_SLOT_RUNNING };

/* What a new thread is told by its creator. */
struct hl_thread_start {
    void *(*run)(void *);
    void *argument;
    size_t stack_size;
    hl_signals hidden_mask;
};

/* Lies right above its handler stack. It is never unmapped, but serves another thread later. */
struct hl_thread {
    struct hl_thread *next;
    _Atomic enum hl_slot_state state;
    uint32_t number; /* 0 for the main thread, then in order of creation */
    int tid;
    bool is_sampled, has_program_altstack, has_timer, has_ticked, is_named;
    int timer;
    void *perf_page;
    uint32_t samples, end_rounds;
    uint64_t started_at, recorded_cpu_ns, system_ns, next_update_at;
    struct hl_timeline timeline; /* its `thread` is the thread's record, or 0 if it has none yet */
    const ucontext_t *volatile interrupted_at; /* while it is in a handler of ours; for dumps */
    struct hl_unwinder unwinder;
    struct hl_thread_start start;
    stack_t program_altstack;            /* as the program believes it to be */
    struct hl_timeline blocked_timeline; /* the watcher's */
    struct hl_regions regions;
    struct hl_stack stack;
    struct hl_last_stack last_stack;
};

/* NULL in a thread that the runtime does not know. */
extern HL_THREAD_LOCAL struct hl_thread *hl_self;

/* Takes a slot for a thread that is about to start, and numbers it. NULL if memory is short. */
struct hl_thread *hl_thread_claim(void);
void hl_thread_release(struct hl_thread *thread);

/* The running thread after THREAD, in no order; start with NULL. It may end at any moment. */
struct hl_thread *hl_next_thread(const struct hl_thread *thread);

/* How many threads have been numbered. */
uint32_t hl_thread_count(void);

/* In a forked child: frees every slot but the caller's, which becomes number 0. */
void hl_threads_after_fork(void);

/* Runs RUN(ARGUMENT) on a stack with at least 128 KB to spare. The caller has blocked all
 * asynchronous signals. */
void hl_run_on_roomy_stack(void (*run)(void *), void *argument);

/* Likewise from outside a handler: it blocks the signals, and keeps errno. */
void hl_run_quietly(void (*run)(void *), void *argument);

#endif
