#include "runtime/dump/report.h"

#include "base/buffer.h"
#include "runtime/dump/faults.h"
#include "runtime/message.h"
#include "runtime/output/command.h"
#include "runtime/process.h"
#include "runtime/sys.h"
#include "runtime/threads.h"

#include <limits.h>

enum { LONGEST_LINE = 1024, MOST_RAW_FRAMES = 64 };

static const uint64_t resolving_limit_ns = 20 * HL_NS_PER_S;

/* Lines are gathered, as each write costs an errand. */
struct page {
    size_t size;
    char text[4 * PIPE_BUF];
};

static void flush(struct page *page)
{
    if (page->size)
        hl_write_stderr(page->text, page->size);
    page->size = 0;
}

static void __attribute__((format(printf, 3, 4))) add_line(struct page *page, uint32_t thread,
                                                           const char *format, ...)
{
    va_list arguments;

    if (page->size + LONGEST_LINE > sizeof page->text)
        flush(page);
    struct hl_buffer line = hl_buffer_over(page->text + page->size, LONGEST_LINE);
    hl_buffer_print(&line, HL_DUMP_TAG, hl_process.job.rank, thread);
    va_start(arguments, format);
    hl_buffer_vprint(&line, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < line.length; i++)
        if ((unsigned char)line.text[i] < ' ')
            line.text[i] = '?';
    line.text[line.length] = '\n';
    page->size += line.length + 1;
}

static const char *module_path(hl_place place)
{
    unsigned module = hl_place_module(place);

    return module == HL_NO_MODULE ? "[no file]" : hl_module_record(module)->path;
}

static void add_pc(struct page *page, const struct hl_thread_record *thread, uint64_t pc,
                   hl_place place, const char *state)
{
    add_line(page, thread->number, "pc 0x%lx %s+0x%lx %s (tid %u%s%s)", pc, module_path(place),
             hl_place_address(place), state, thread->tid, *thread->name ? ", " : "", thread->name);
}

static void add_frame(struct page *page, uint32_t thread, unsigned depth, hl_place place)
{
    add_line(page, thread, "  #%u %s+0x%lx", depth, module_path(place), hl_place_address(place));
}

void hl_report_pcs(const struct hl_snapshot *snapshot)
{
    struct page page;

    page.size = 0;
    HL_EACH_MEMBER(member, snapshot) {
        const struct hl_position_record *position = hl_position_of(snapshot, member);
        if (!position)
            continue;
        const struct hl_thread_record *thread = hl_image_at(&snapshot->image, position->thread);
        const struct hl_frame_record *frame = hl_image_at(&snapshot->image, position->frame);
        if (position->frame)
            add_pc(&page, thread, position->pc, frame->place,
                   position->state == HL_FOUND_BLOCKED ? "blocked" : "running");
        else
            add_line(&page, thread->number, "did not answer (tid %u, %s)", thread->tid,
                     thread->name);
    }
    flush(&page);
}

static void add_raw_stack(struct page *page, const struct hl_snapshot *snapshot,
                          const struct hl_member *member)
{
    const struct hl_position_record *position = hl_position_of(snapshot, member);
    const struct hl_thread_record *thread = hl_image_at(&snapshot->image, member->thread);
    hl_ref ref = position ? position->frame : 0;

    for (unsigned depth = 0; ref >= HL_STACK_END_COUNT && depth < MOST_RAW_FRAMES; depth++) {
        const struct hl_frame_record *frame = hl_image_at(&snapshot->image, ref);
        add_frame(page, thread->number, depth, frame->place);
        ref = frame->caller;
    }
    if (ref != HL_STACK_WHOLE)
        add_line(page, thread->number, "  ...");
}

static void report_raw_stacks(const struct hl_snapshot *snapshot, const char *why)
{
    const struct hl_thread_record *self = hl_image_at(&snapshot->image, snapshot->self->thread);
    struct page page;

    page.size = 0;
    add_line(&page, self->number,
             "no names, as the hotline command %s; `addr2line -fie MODULE OFFSET` gives them", why);
    add_raw_stack(&page, snapshot, snapshot->self);
    HL_EACH_MEMBER(member, snapshot)
        if (member != snapshot->self)
            add_raw_stack(&page, snapshot, member);
    flush(&page);
}

void hl_report_stacks(const struct hl_snapshot *snapshot)
{
    if (!hl_stderr_is_original())
        return;
    enum hl_command_result result = hl_run_command(
        &(struct hl_command){.arguments = (const char *[]){"hotline", "dump", "/dev/stdin", NULL},
                             .input = snapshot->image.bytes,
                             .input_size = snapshot->image.size,
                             .relays_output = true,
                             .time_limit_ns = resolving_limit_ns});
    if (result != HL_COMMAND_SUCCEEDED)
        report_raw_stacks(snapshot, result == HL_COMMAND_MISSING     ? "was not found"
                                    : result == HL_COMMAND_TIMED_OUT ? "took too long"
                                                                     : "failed");
}

static uint32_t own_number(void)
{
    return hl_self ? hl_self->number : hl_thread_count();
}

void hl_report_fault(const siginfo_t *cause, const ucontext_t *context)
{
    struct hl_thread_record self = {.number = own_number(), .tid = (uint32_t)HL_SYS(gettid, 0)};
    struct hl_stack stack;
    struct page page;
    char text[256];
    struct hl_buffer words = HL_BUFFER(text);

    page.size = 0;
    hl_describe_fault(cause, context, &words);
    add_line(&page, self.number, "%s", text);
    hl_unwind(&(struct hl_unwinder){0}, context, &stack);
    add_pc(&page, &self, hl_arch_context_pc(context), stack.places[0], "crashed");
    flush(&page);
}

void hl_report_own_stack(const ucontext_t *context)
{
    struct hl_stack stack;
    struct page page;

    page.size = 0;
    hl_unwind(&(struct hl_unwinder){0}, context, &stack);
    for (unsigned depth = 0; depth < stack.depth && depth < MOST_RAW_FRAMES; depth++)
        add_frame(&page, own_number(), depth, stack.places[depth]);
    flush(&page);
}
