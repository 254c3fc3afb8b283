#include "runtime/unwind/site.h"

#include "runtime/unwind/cfi.h"
#include "runtime/unwind/code.h"
#include "runtime/unwind/modules.h"
#include "runtime/unwind/trace.h"

/* The code at a process's entry point, which may have no table, is no longer than this. */
enum { ENTRY_CODE_SIZE = 128 };

extern const char __start_hotline_wrappers[] __attribute__((weak, visibility("hidden")));
extern const char __stop_hotline_wrappers[] __attribute__((weak, visibility("hidden")));

static uintptr_t coroutine_exit;

struct inquiry {
    uintptr_t pc;
    uintptr_t address; /* in the instruction that the frame is at */
    unsigned flags;
    struct hl_mapping mapping; /* zeroed for code without a file */
    struct hl_window code;
    struct hl_row row;
};

void hl_sites_start(void)
{
    coroutine_exit = hl_arch_coroutine_exit();
}

/* An address within the instruction that a frame is at. */
static uintptr_t address_of(uintptr_t pc, unsigned flags)
{
    return pc - ((flags & (HL_SITE_CALLING | HL_SITE_SIGNAL)) == HL_SITE_CALLING &&
                 pc != coroutine_exit);
}

/* GCC, in a function that realigns its stack, goes on saying where the frame pointer is saved after
 * the epilogue has restored it. In the prologue the same row is right. */
static void correct_frame_pointer(struct inquiry *self)
{
    struct hl_value *caller = self->row.rule.caller;
    struct hl_rule traced;

    if (caller[HL_FP].base != HL_FP || !caller[HL_FP].loads || caller[HL_SP].base == HL_FP)
        return;
    caller[HL_FP] =
        hl_trace_to_return(&self->code, self->pc, self->flags & HL_SITE_CALLING, &traced)
            ? traced.caller[HL_FP]
            : HL_UNKNOWN_VALUE;
    self->row.start = self->pc;
    self->row.end = self->pc + 1;
}

static bool is_saved_on(struct hl_value value, unsigned base)
{
    return value.base == base && value.loads == 1 && value.after == 0;
}

static bool is_believable(struct inquiry *self, const struct hl_fde *fde)
{
    struct hl_value sp = self->row.rule.caller[HL_SP], pc = self->row.rule.caller[HL_PC];

    /* glibc's lazy binding on aarch64 has the return address in the caller's frame. */
    if (!hl_value_is_known(sp) || (!sp.loads && is_saved_on(pc, sp.base) && pc.offset >= sp.offset))
        return false;
    /* Assembly often has directives at its start and its end, and none in between. */
    if (self->row.start == fde->start)
        self->row.end = hl_code_keeps_until(&self->code, sp.base, fde->start, self->row.end);
    return self->address < self->row.end;
}

enum verdict { TABLE_SILENT, TABLE_DOUBTED, TABLE_BELIEVED };

static __attribute__((noinline)) enum verdict consult_table(struct inquiry *self)
{
    struct hl_fde_windows windows;
    struct hl_fde fde;

    hl_fde_windows_open(&windows, self->code.steadiness);
    if (!hl_mapping_fde(&self->mapping, self->address, &windows, &fde))
        return TABLE_SILENT;
    if (fde.is_signal_frame && hl_code_is_sigreturn(&self->code, self->pc))
        return TABLE_DOUBTED;
    if (self->flags & HL_SITE_TRACED || !hl_cfi_row(&fde, self->address, &self->row))
        return TABLE_DOUBTED;
    return self->row.is_root || is_believable(self, &fde) ? TABLE_BELIEVED : TABLE_DOUBTED;
}

static bool is_start_of_process(const struct inquiry *self)
{
    return self->mapping.entry && self->address - self->mapping.entry < ENTRY_CODE_SIZE;
}

/* A call through a wild pointer has done no more to the stack than a call to this. */
static void do_nothing(void) {}

static void trace(struct inquiry *self)
{
    bool is_wild = self->flags == HL_SITE_FAULTED && self->mapping.number == HL_NO_MODULE;

    if (!hl_trace_to_return(&self->code, is_wild ? (uintptr_t)do_nothing : self->pc,
                            self->flags & HL_SITE_CALLING, &self->row.rule))
        hl_rule_forget(&self->row.rule, UINT64_MAX);
}

static void find_rule(struct inquiry *self)
{
    bool is_planted = self->pc == coroutine_exit || self->flags & HL_SITE_SIGNAL;
    enum verdict verdict = is_planted ? TABLE_DOUBTED : consult_table(self);

    if (verdict == TABLE_BELIEVED) {
        self->flags |= self->row.is_root ? HL_SITE_ROOT : 0;
        correct_frame_pointer(self);
        return;
    }
    self->row = (struct hl_row){.start = self->pc, .end = self->pc + 1};
    if (self->pc == coroutine_exit || (verdict == TABLE_SILENT && is_start_of_process(self))) {
        self->flags |= HL_SITE_ROOT;
    } else if (hl_code_is_sigreturn(&self->code, self->pc)) {
        self->flags |= HL_SITE_SIGNAL;
        hl_rule_for_signal(&self->row.rule);
    } else {
        trace(self);
    }
}

/* A wrong rule leads to a word that is no return address. This is what catches it. */
static bool check_return_address(struct inquiry *self)
{
    struct hl_instruction call;

    if (self->pc == coroutine_exit)
        return true;

    enum hl_call_check check = hl_code_call_before(&self->code, self->pc, &call);
    if (hl_code_is_sigreturn(&self->code, self->pc)) {
        self->flags |= HL_SITE_SIGNAL;
        self->address = self->pc;
        return true;
    }
    /* A module's code may be execute-only. */
    return check == HL_CALL_FOUND ||
           (check == HL_CALL_UNREADABLE && self->mapping.number != HL_NO_MODULE);
}

static bool is_plain(const struct hl_site *site)
{
    unsigned base = site->sp.base;

    return (site->flags & ~HL_SITE_HIDDEN) == HL_SITE_CALLING && (base == HL_SP || base == HL_FP) &&
           site->sp.loads == 0 && is_saved_on(site->pc, base) &&
           (is_saved_on(site->fp, base) || hl_value_equals(site->fp, hl_value_of(HL_FP)));
}

/* A return address stands alone, because only it was checked. Returns the first address. */
static uintptr_t measure(const struct inquiry *self, uint16_t *size)
{
    uintptr_t start = self->pc, end = start + 1;

    if (!(self->flags & HL_SITE_CALLING)) {
        uintptr_t granule = self->pc - self->pc % HL_SITE_GRANULE;
        start = self->row.start > granule ? self->row.start : granule;
        end = self->row.end - granule < HL_SITE_GRANULE ? self->row.end : granule + HL_SITE_GRANULE;
    }
    *size = end - start;
    return start;
}

static bool is_wrapper(uintptr_t address)
{
    return address >= (uintptr_t)__start_hotline_wrappers &&
           address < (uintptr_t)__stop_hotline_wrappers;
}

bool hl_site_describe(uintptr_t pc, unsigned flags, enum hl_steadiness steadiness, uintptr_t *start,
                      struct hl_site *site, struct hl_rule *rule)
{
    struct inquiry self; /* too large to clear */

    self.pc = pc;
    self.address = address_of(pc, flags);
    self.flags = flags;
    self.mapping = (struct hl_mapping){0};
    hl_window_open(&self.code, hl_mapping_at(self.address, steadiness, &self.mapping)
                                   ? steadiness
                                   : HL_MAY_VANISH);
    if (flags & HL_SITE_CALLING && !check_return_address(&self))
        return false;
    find_rule(&self);

    *rule = self.row.rule;
    *site = (struct hl_site){.sp = rule->caller[HL_SP],
                             .fp = rule->caller[HL_FP],
                             .pc = rule->caller[HL_PC],
                             .flags = self.flags};
    *start = measure(&self, &site->size);
    site->place = hl_mapping_place(&self.mapping, address_of(*start, self.flags));
    site->flags |= self.address != pc && is_wrapper(self.address) ? HL_SITE_HIDDEN : 0;
    site->flags |= is_plain(site) ? HL_SITE_PLAIN : 0;
    return true;
}

bool hl_site_still_holds(uintptr_t start, const struct hl_site *site)
{
    uintptr_t address = address_of(start, site->flags);
    struct hl_mapping mapping;

    return hl_mapping_at(address, HL_MAY_VANISH, &mapping) &&
           hl_mapping_place(&mapping, address) == site->place;
}
