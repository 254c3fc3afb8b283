/* From addresses to names, lines, code and source.
 *
 * A resolver pools what profiles already carry and looks up the rest in the binaries:
 *
 *     resolver = hl_resolver_new(&options);
 *     hl_resolver_add_payload(resolver, ...);              for each HL_RECORD_SYMBOLS
 *     symbols = hl_resolver_module(resolver, &identity);   for each module
 *     hl_symbols_want(symbols, address, hits);             for each address
 *     hl_resolver_run(resolver);
 *     location = hl_symbols_locate(symbols, address);
 *
 * Addresses are as in the module's file. Everything returned belongs to the resolver and stays
 * valid, at the same address, until hl_resolver_free. One thread at a time may use a resolver.
 * Names, paths and source lines are the user's text and may hold any byte but NUL. */
#ifndef HL_SYMBOLS_SYMBOLS_H
#define HL_SYMBOLS_SYMBOLS_H

#include "base/error.h"
#include "format/profile.h"

#include <stddef.h>
#include <stdint.h>

/* The strings must outlive the resolver. A zeroed struct gives the defaults. */
struct hl_symbol_options {
    const char *const *debug_dirs; /* --debug-dir: holds debug files, or moved binaries */
    size_t debug_dir_count;
    const char *const *source_dirs; /* --source-dir */
    size_t source_dir_count;
    const char *const *path_maps; /* --path-map, each "OLD=NEW": for sources and binaries */
    size_t path_map_count;
    int pid; /* a living process through which replaced files can still be reached, or 0 */
};

enum hl_module_kind {
    HL_MODULE_IS_FILE,
    HL_MODULE_IS_VDSO,      /* its image is HL_NOTE_VDSO */
    HL_MODULE_IS_GENERATED, /* HL_NO_MODULE; its image is HL_NOTE_PERF_MAP */
};

/* Two identities are one module if they have the same build id or, lacking one, the same path,
 * size, time and image. */
struct hl_module_identity {
    enum hl_module_kind kind;
    const char *path;
    unsigned machine; /* ELF's EM_* */
    uint8_t build_id[HL_MAX_BUILD_ID];
    size_t build_id_size;
    uint64_t file_size, modified_unix_ns;
    const void *image; /* may be nullptr */
    size_t image_size;
};

struct hl_build_id_text {
    char text[2 * HL_MAX_BUILD_ID + 1];
};

/* In hex, by value. */
struct hl_build_id_text hl_build_id_text(const uint8_t *build_id, size_t size);

/* How much is known about a module; later is better. */
enum hl_module_state {
    HL_SYMBOLS_MISSING,    /* its file cannot be read here */
    HL_SYMBOLS_MISMATCHED, /* the file here is not the one that ran, so it was not used */
    HL_SYMBOLS_STRIPPED,   /* exported names at most */
    HL_SYMBOLS_NAMES,      /* a symbol table or a perf map, but no lines */
    HL_SYMBOLS_LINES,
};

/* A function of the source. Within a module, one pointer stands for all its inlined copies, its
 * compiler-made clones and cold parts, and the bodies of its OpenMP constructs. */
struct hl_function {
    const char *name;         /* "ns::Grid<double>::relax(int) const", "kernels::residual" */
    const char *short_name;   /* "ns::Grid::relax", "residual": no arguments of either kind */
    const char *linkage_name; /* as the linker knows it: "_ZN...", "mpi_send_" */
    const char *file;         /* where it is defined, or nullptr */
    unsigned line;            /* or 0 */
    /* False for code without a symbol. Its three names are then "libm.so.6+0x1a2b0", with the start
     * of its unwind-table entry, or "libm.so.6+?" for all the code that has not even that. */
    bool named;
};

struct hl_source_frame {
    const struct hl_function *function; /* never nullptr */
    const char *file; /* nullptr if unknown. Within a module, equal paths are one pointer */
    unsigned line;    /* 0 if unknown. In an outer frame, the line of the inlined call */
};

/* What an instruction computes. Loads and stores of whole vectors count as integer vector work;
 * other moves, shuffles and branches are all zero. */
struct hl_arithmetic {
    bool floating;
    uint16_t vector_bits; /* 0 for a scalar instruction */
};

/* The vector_bits of SVE, where the CPU decides the width. */
enum { HL_SCALABLE_BITS = 1 };

struct hl_location {
    uint64_t address;
    /* The machine-code function around it; both 0 if unknown. */
    uint64_t function_start, function_size;
    /* These two are known if it was wanted with hits. */
    struct hl_arithmetic arithmetic;
    bool spinning; /* next to an instruction that tells the CPU that this is a busy wait */
    /* For the last byte of a call: the linkage name of what it calls, if that is fixed; or nullptr.
     */
    const char *callee;
    size_t depth;                         /* at least 1 */
    const struct hl_source_frame *frames; /* innermost first; all but the last are inlined */
};

struct hl_resolver;
struct hl_symbols; /* of one module */

/* OPTIONS may be nullptr. */
struct hl_resolver *hl_resolver_new(const struct hl_symbol_options *options);
void hl_resolver_free(struct hl_resolver *resolver);

/* Pools the payload of a HL_RECORD_SYMBOLS with the others for its module. Call it at any time
 * before hl_resolver_run; BYTES need not outlive the call. A payload seen before costs next to
 * nothing. Fails, and changes nothing, if it is damaged or of a newer version. */
bool hl_resolver_add_payload(struct hl_resolver *resolver, const void *bytes, size_t size,
                             struct hl_error *error);

/* The profiles in a folder of many ranks share their symbols in this file. It is laid out like a
 * profile, but has HL_RECORD_SYMBOLS only. Whoever loads a profile adds those beside it too. */
#define HL_SHARED_SYMBOLS_NAME "hotline.symbols"

/* The one handle for this module. IDENTITY and what it points to are copied. No file is read. */
struct hl_symbols *hl_resolver_module(struct hl_resolver *resolver,
                                      const struct hl_module_identity *identity);

/* Asks for ADDRESS. HITS counts the samples that stopped there, so it is 0 for a call site; the
 * hits of repeated calls add up. They decide which code and source a payload carries. */
void hl_symbols_want(struct hl_symbols *symbols, uint64_t address, uint64_t hits);

/* Says that HITS samples were taken under the call at ADDRESS, which is wanted. That can make the
 * calling function hot too, for the loop around the call. */
void hl_symbols_weigh_call(struct hl_symbols *symbols, uint64_t address, uint64_t hits);

/* Looks up the wanted addresses that no payload has answered. What cannot be found stays unknown.
 * More may be wanted, and this called again, afterwards. */
void hl_resolver_run(struct hl_resolver *resolver);

/* Never nullptr: an address that is unknown, or was never wanted, is in an unnamed function. */
const struct hl_location *hl_symbols_locate(struct hl_symbols *symbols, uint64_t address);

const struct hl_module_identity *hl_symbols_identity(const struct hl_symbols *symbols);
enum hl_module_state hl_symbols_state(const struct hl_symbols *symbols);

/* Why the module has no lines and what to do about it, as sentences that start with its name:
 * "liblammps.so.0 has no debug info. Rebuild it with -g or install its debug package."
 * nullptr if it has lines, or if no user could give it any (the vDSO). */
const char *hl_symbols_advice(struct hl_symbols *symbols);

/* Calls EMIT with a payload for each module that has wanted addresses. It holds their locations,
 * the code of the hottest functions and the source around the sampled lines. */
void hl_resolver_encode(struct hl_resolver *resolver,
                        void (*emit)(const void *bytes, size_t size, void *context), void *context);

/* Machine code. It is disassembled on first use, at about a microsecond an instruction. */

struct hl_loop {
    uint64_t start, end;          /* from its first instruction to the end of its last */
    const struct hl_loop *parent; /* the loop around it, or nullptr */
    const char *file;             /* or nullptr */
    unsigned first_line, last_line;
    /* What the most sampled of its own arithmetic is like; floating-point work decides, if any. */
    struct hl_arithmetic arithmetic;
    const char *label;     /* "scalar", "128-bit vectors", "scalable SVE vectors" */
    const char *mnemonics; /* of that arithmetic: "subss, mulss, addss"; may be empty */
};

struct hl_instruction {
    uint64_t address;
    unsigned size;
    const char *text;     /* "addss  %xmm1,%xmm0" */
    const char *mnemonic; /* "addss"; nullptr if its arithmetic is all zero */
    const char *file;     /* of the innermost inlined frame, or nullptr */
    unsigned line;
    uint64_t target; /* of a direct branch or call, or 0 */
    struct hl_arithmetic arithmetic;
    const struct hl_loop *loop; /* the innermost, or nullptr */
};

/* One machine-code function. */
struct hl_code {
    uint64_t start, size;
    const struct hl_instruction *instructions; /* by address */
    size_t instruction_count;
    const struct hl_loop *loops; /* each after its parent */
    size_t loop_count;
};

/* The function around ADDRESS, which was wanted. It comes from a payload or else from the binary.
 * nullptr if neither has it or no disassembler knows the machine; ERROR, unless nullptr, then says
 * so. */
const struct hl_code *hl_symbols_code(struct hl_symbols *symbols, uint64_t address,
                                      struct hl_error *error);

/* The same, but nullptr for a cold function unless it has been asked for above. Payloads carry the
 * hot ones, so this is quick, and the same on every machine. */
const struct hl_code *hl_symbols_hot_code(struct hl_symbols *symbols, uint64_t address);

/* The innermost loop around ADDRESS; nullptr if there is none, or no hot code to tell. */
const struct hl_loop *hl_symbols_loop(struct hl_symbols *symbols, uint64_t address);

/* Source text. */

enum hl_source_state {
    HL_SOURCE_MISSING, /* neither here nor in the profile */
    HL_SOURCE_CURRENT, /* the file here is the one that ran: every line can be had */
    HL_SOURCE_SAVED,   /* not here: the profile has the sampled parts */
    HL_SOURCE_CHANGED, /* edited since the run: only the parts in the profile are given */
    HL_SOURCE_SUSPECT, /* edited after the build and before it was read: its lines may not match */
};

/* FILE is as a frame, a loop or an instruction of this module names it. */
enum hl_source_state hl_symbols_source_state(struct hl_symbols *symbols, const char *file);

/* Line LINE of FILE, counted from 1 and without its line break; nullptr if it cannot be had, or if
 * FILE is nullptr. Under HL_SOURCE_SUSPECT, show it only with a warning. */
const char *hl_symbols_source_line(struct hl_symbols *symbols, const char *file, unsigned line);

#endif
