/* For programs that build stacks whose frames they know, and hold the unwinder to them. The
 * scenario to run is named on the command line. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include "../burn.h"
#include "runtime/unwind/unwind.h"

#include <link.h>
#include <pthread.h>
#include <signal.h>

/* Functions marked so lie in one section. Each starts with ENTER(), and stays on the stack to the
 * end. */
#define KNOWN HOT __attribute__((section("known")))
#define ENTER()                                                                                    \
    const struct call call __attribute__((cleanup(leave))) = enter(__builtin_return_address(0))

extern const char __start_known[], __stop_known[];

struct call {
    uintptr_t return_address;
};

struct calls {
    unsigned count;
    uintptr_t return_addresses[2 * HL_MAX_DEPTH];
};

static _Thread_local struct calls calls;
static _Thread_local struct hl_unwinder unwinder;
static _Thread_local struct hl_stack stack;
static uintptr_t program_bias;

static inline struct call enter(void *return_address)
{
    return (struct call){calls.return_addresses[calls.count++] = (uintptr_t)return_address};
}

static inline void leave(const struct call *call)
{
    CHECK(calls.return_addresses[--calls.count] == call->return_address,
          "the record of calls is off");
}

static inline bool is_known(uintptr_t address)
{
    return address >= (uintptr_t)__start_known && address < (uintptr_t)__stop_known;
}

/* The address of PLACE if it is in the program, or else 0. */
static inline uintptr_t in_program(hl_place place)
{
    const struct hl_module_record *module = hl_module_record(hl_place_module(place));
    return module && module->flags & HL_MODULE_EXECUTABLE ? program_bias + hl_place_address(place)
                                                          : 0;
}

/* The known frames must be the innermost of TRUTH, and all of them if the stack is whole. */
static inline void expect_true_calls(const struct calls *truth)
{
    unsigned left = truth->count;

    for (unsigned frame = 0; frame < stack.depth; frame++) {
        if (!is_known(in_program(stack.places[frame])))
            continue;
        CHECK(left-- > 0, "frame %u is invented", frame);
        /* A module is loaded at the start of a page. Only calls are given as one byte back. */
        CHECK(frame + 1 == stack.depth ||
                  (truth->return_addresses[left] - hl_place_address(stack.places[frame + 1])) %
                          4096 <=
                      1,
              "frame %u has the wrong caller", frame);
    }
    CHECK(left < truth->count, "no known frame among %u; the end is %d", stack.depth, stack.end);
    CHECK(left == 0 || stack.end != HL_STACK_WHOLE, "%u calls are missing", left);
}

static inline void expect_end(enum hl_stack_end end)
{
    CHECK(stack.end == end, "the end is %d after %u frames, the last at %#lx", stack.end,
          stack.depth, stack.places[stack.depth - 1]);
}

static inline void on_sample(int signal_number, siginfo_t *info, void *context)
{
    (void)signal_number;
    (void)info;
    errno = 0;
    hl_unwind(&unwinder, context, &stack);
    CHECK(errno == 0, "a walk set errno");
}

/* Twice, as the second walk comes from the cache. */
static KNOWN __attribute__((unused)) void sample(enum hl_stack_end end)
{
    ENTER();
    for (int i = 0; i < 2; i++) {
        raise(SIGPROF);
        expect_end(end);
        expect_true_calls(&calls);
    }
}

static HOT __attribute__((unused)) void touch(void *memory)
{
    __asm__ volatile("" : : "r"(memory) : "memory");
}

struct scenario {
    const char *name;
    void (*run)(void);
};

#define SCENARIO(name) {#name, name}

static inline int note_bias(struct dl_phdr_info *first, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    program_bias = first->dlpi_addr;
    return 1;
}

/* Without a name, lists them. */
static inline int run_scenario(const char *name, const struct scenario *scenarios, size_t count)
{
    struct sigaction action = {.sa_sigaction = on_sample, .sa_flags = SA_SIGINFO | SA_ONSTACK};

    hl_unwind_start();
    hl_unwinder_adopt(&unwinder, 0);
    dl_iterate_phdr(note_bias, NULL);
    MUST(sigaction(SIGPROF, &action, NULL));
    for (size_t i = 0; i < count; i++) {
        if (!name) {
            puts(scenarios[i].name);
        } else if (strcmp(name, scenarios[i].name) == 0) {
            scenarios[i].run();
            return ok();
        }
    }
    return name != NULL;
}

#endif
