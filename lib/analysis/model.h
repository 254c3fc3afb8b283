/* The one model of a job that every view reads; analysis/load.h makes it.
 *
 * It is flat arrays whose items refer to each other by index, with HL_NONE for "none". Code and
 * stacks are pooled over all processes, so a view adds up samples by stack and looks at each stack
 * once. These arrays may have items that no sample uses. Strings belong to the model, and equal
 * ones are equal pointers. Times named *_at count nanoseconds from start_unix_ns, on all hosts. */
#ifndef HL_ANALYSIS_MODEL_H
#define HL_ANALYSIS_MODEL_H

#include "base/intern.h"
#include "format/profile.h"
#include "symbols/symbols.h"

/* The items FIRST to FIRST + COUNT - 1 of some array. */
struct hl_range {
    hl_id first, count;
};

#define HL_EACH_IN(item, vector, range)                                                            \
    for (typeof(&*(vector).at) item = (range).count ? (vector).at + (range).first : nullptr;       \
         item && item < (vector).at + (range).first + (range).count; item++)

/* AT is nullptr if there are none; otherwise a NUL follows them. */
struct hl_bytes {
    const char *at;
    size_t size;
};

/* ---- Code. Without HL_LOAD_NAMES there are no functions and lines, and sites have no depth. */

/* One binary, however many processes loaded it and from wherever. */
struct hl_module {
    const char *path; /* or "[vdso]"; or "[generated]" for code without a file */
    const char *name; /* the last part of the path */
    uint8_t flags;    /* enum hl_module_flag */
    /* Gives its identity; with names, also its state, code, loops and source. */
    struct hl_symbols *symbols;
};

/* A struct hl_function with its module. Those that stand for folded internals have no file. */
struct hl_model_function {
    const char *name, *short_name, *linkage_name;
    const char *file;
    uint32_t line;
    hl_id module;
    bool named;
};

/* A source line of one function. */
struct hl_line {
    hl_id function;
    uint32_t number;  /* 0 if unknown */
    const char *file; /* nullptr if unknown */
};

/* An instruction: a sampled one, or a byte inside a call. */
struct hl_site {
    hl_id module;
    bool folded;      /* not an instruction: stands for a runtime's internals, see hl_stack */
    bool system;      /* in libc, libstdc++, the loader or hotline; needs names */
    uint64_t address; /* in the module's file */
    /* In inline_lines: the line of the innermost inlined function, then those of the calls around
     * it; the last lies in the real function. With names there is at least one. */
    struct hl_range lines;
};

/* ---- Stacks. */

/* What a thread with some stack is doing. Code that a runtime calls back is work again. */
enum hl_activity {
    HL_ACTIVITY_WORK,
    HL_ACTIVITY_MPI,
    HL_ACTIVITY_OPENMP_WAIT,     /* at a barrier, or idle between parallel regions */
    HL_ACTIVITY_OPENMP_OVERHEAD, /* starting teams, scheduling loops and tasks */
    HL_ACTIVITY_LOCK,            /* in a mutex, spin lock, condition, critical section or join */
    HL_ACTIVITY_BLOCKED,         /* off the CPU: only from hl_sample_activity */
    HL_ACTIVITY_COUNT,
};

/* A node of the job's tree of stacks, and the stack that it is the innermost frame of. */
struct hl_stack {
    hl_id caller; /* always a lower id; HL_NONE for the outermost frame */
    hl_id site;
    /* With names: the same stack as the user wrote it. Each stretch of MPI, OpenMP or lock
     * internals is one frame, named for the call ("MPI_Allreduce", from any binding) or else for
     * what it does ("[OpenMP barrier]"). It is the stack itself where there is nothing to fold. */
    hl_id folded;
    uint8_t end;      /* enum hl_stack_end; the same all along a stack */
    uint8_t activity; /* enum hl_activity; needs names */
};

/* ---- Who ran. Ranks are in order of number; processes, threads, samples, marks, totals and
 * spans are in order of their owners. What the filters reject is not there. */

struct hl_rank {
    uint32_t number;
    struct hl_range processes; /* the primary one first, then in order of start */
    struct hl_range threads, samples;
};

enum { HL_NOTE_COUNT = HL_NOTE_RANKS + 1 };

struct hl_process {
    struct hl_process_record record; /* as in the file: rank, pid, flags, ending, elapsed_ns... */
    struct hl_bytes notes[HL_NOTE_COUNT]; /* by enum hl_note_key */
    const char *path;                     /* of its profile */
    hl_id rank;                           /* an index, unlike record.rank */
    struct hl_range threads, samples;
    uint64_t started_at;
    uint64_t hits, weight; /* the sums of its samples on the CPU */
    uint64_t cpu_ns;       /* of the whole process, whatever the filters */
    uint64_t unsampled_ns; /* CPU time without samples; 0 if the model is narrowed or has events */
    bool running;          /* it has no ending, because it is still alive on this host */
    bool cut_short;        /* it was killed, or ended by a signal */
};

struct hl_thread {
    hl_id process;
    uint32_t number; /* 0 for the main thread; may be HL_POOLED_THREADS */
    uint32_t tid;
    uint16_t core;    /* where it nearly always ran; HL_UNKNOWN_CORE if it moved or hardly ran */
    const char *name; /* may be empty */
    uint64_t started_at, ended_at; /* one that outlived the profile ends with its process */
    uint64_t cpu_ns;               /* whatever the filters */
    struct hl_range samples, marks;
};

/* Samples that are equal but for hits and weight may repeat: add them up. Weights are already
 * scaled to their process's CPU total. */
struct hl_sample {
    hl_id thread, stack;
    hl_id region; /* the innermost, or HL_NONE */
    uint32_t hits : 31;
    uint32_t blocked : 1; /* off the CPU: never add it to CPU time */
    uint64_t weight;      /* nanoseconds; if not blocked and the model has an event, events */
};

/* ---- Regions and the timeline. */

/* Regions with the same name and parent are one in all processes. */
struct hl_region {
    hl_id parent; /* always a lower id, or HL_NONE */
    const char *name;
    const char *path; /* "solve/halo" */
};

/* A visit under way when the profile ends counts up to then. Under --from or --to it is made from
 * the spans, and lacks the visits that were too short to keep. */
struct hl_region_total {
    hl_id thread, region;
    uint64_t entries, elapsed_ns;
};

/* One visit to a region. A thread's spans are in order of entry, outer ones first. */
struct hl_span {
    hl_id thread, region;
    uint64_t entered_at, left_at;
};

/* A sample with its time. It stands for all that its thread did, on the CPU or else blocked, since
 * its previous mark of that kind. A thread's marks are in order of time. */
struct hl_timeline_mark {
    hl_id thread, stack, region;
    uint16_t core; /* or HL_UNKNOWN_CORE */
    bool blocked;
    uint64_t since_at, at; /* weight / (at - since_at) is the thread's use of its core */
    uint64_t weight;
};

/* From a dump: where a thread was. A process's positions are in the order of its file. */
struct hl_position {
    hl_id thread, stack;                     /* the stack may be HL_NONE */
    const struct hl_position_record *record; /* format/position.h; its references are stale */
};

/* ---- What the user should know about the input. */

enum hl_problem_kind {
    HL_PROBLEM_DAMAGED,    /* one for each file that was left out */
    HL_PROBLEM_MISSING,    /* ranks without a profile */
    HL_PROBLEM_OLDER_RUNS, /* other runs in the folder were left out */
    HL_PROBLEM_MIXED_RUNS, /* profiles of several runs were named, and are added up */
    HL_PROBLEM_LEFT_OUT,   /* a repeated process, or one that sampled another event */
    HL_PROBLEM_CUT_SHORT,
    HL_PROBLEM_RUNNING,
    HL_PROBLEM_NO_NAMES, /* one for each module whose file is gone or has changed */
};

struct hl_problem {
    enum hl_problem_kind kind;
    const char *text; /* a line in the manner of hl_error; may hold users' text */
};

struct hl_model {
    const char *path; /* the first PATH, or the result that was found here: for "Next: ..." */
    uint64_t run_id, start_unix_ns;
    uint64_t elapsed_ns;     /* from the first start to the last end, whatever the filters */
    uint64_t from_at, to_at; /* the window; 0 and elapsed_ns if none was asked for */
    uint32_t rank_count;     /* of the job, whatever the filters and however many are missing */
    const char *event;       /* what weights count; nullptr for nanoseconds of CPU time */
    bool narrowed;           /* a filter other than --rank is in force */
    uint64_t file_count, file_bytes;
    uint64_t hits, weight;                 /* the sums of all samples on the CPU */
    uint64_t blocked_hits, blocked_weight; /* and of the others */

    HL_VECTOR(struct hl_module) modules;
    HL_VECTOR(struct hl_model_function) functions;
    HL_VECTOR(struct hl_line) lines;
    hl_ids inline_lines;
    HL_VECTOR(struct hl_site) sites;
    HL_VECTOR(struct hl_stack) stacks;

    HL_VECTOR(struct hl_rank) ranks;
    HL_VECTOR(struct hl_process) processes; /* at least one */
    HL_VECTOR(struct hl_thread) threads;
    HL_VECTOR(struct hl_sample) samples;
    HL_VECTOR(struct hl_position) positions;

    HL_VECTOR(struct hl_region) regions;
    HL_VECTOR(struct hl_region_total) region_totals; /* one for each thread and region */
    HL_VECTOR(struct hl_span) spans;                 /* these two need HL_LOAD_TIMELINE */
    HL_VECTOR(struct hl_timeline_mark) marks;

    HL_VECTOR(struct hl_problem) problems;
    struct hl_resolver *resolver; /* with names, it has been asked for every sampled stack */
    struct hl_strings strings;
};

/* An empty model. OPTIONS are for its resolver, and may be nullptr. */
struct hl_model *hl_model_new(const struct hl_symbol_options *options);
void hl_model_free(struct hl_model *model);

/* Prints the problems on stderr; of one kind, only the first few. */
void hl_model_say_problems(const struct hl_model *model);

/* ---- Short cuts. All but the first need names. */

static inline const struct hl_process *hl_process_of(const struct hl_model *model, hl_id thread)
{
    return &model->processes.at[model->threads.at[thread].process];
}

/* The line of SITE at DEPTH: 0 is the innermost, and lines.count - 1 lies in the real function. */
static inline hl_id hl_site_line(const struct hl_model *model, hl_id site, uint32_t depth)
{
    return model->inline_lines.at[model->sites.at[site].lines.first + depth];
}

/* The innermost line and function of STACK: they get its self time. */
static inline hl_id hl_stack_line(const struct hl_model *model, hl_id stack)
{
    return hl_site_line(model, model->stacks.at[stack].site, 0);
}

static inline hl_id hl_stack_function(const struct hl_model *model, hl_id stack)
{
    return model->lines.at[hl_stack_line(model, stack)].function;
}

static inline enum hl_activity hl_sample_activity(const struct hl_model *model,
                                                  const struct hl_sample *sample)
{
    return sample->blocked ? HL_ACTIVITY_BLOCKED : model->stacks.at[sample->stack].activity;
}

/* "work", "MPI", "OpenMP waiting", "OpenMP overhead", "locks" or "blocked". */
const char *hl_activity_name(enum hl_activity activity);

/* For a stack that is not work: the function that stands for the call, such as MPI_Allreduce; and
 * the line that made the call, or HL_NONE in a runtime's own thread or a cut-off stack. */
static inline hl_id hl_stack_call(const struct hl_model *model, hl_id stack)
{
    return hl_stack_function(model, model->stacks.at[stack].folded);
}

hl_id hl_stack_calling_line(const struct hl_model *model, hl_id stack);

/* A frame as the user sees it: inlined functions have their own. */
struct hl_stack_frame {
    hl_id site, line, function;
    bool inlined; /* into the next frame */
};

struct hl_stack_frames {
    struct hl_stack_frame *at; /* to be freed */
    size_t count, capacity;
};

/* Replaces FRAMES, which starts zeroed, with those of STACK, innermost first. */
void hl_stack_frames(const struct hl_model *model, hl_id stack, struct hl_stack_frames *frames);

#endif
