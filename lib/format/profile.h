/* The .hotline file: the one thing that the runtime and the command share.
 *
 * A file is a header and then records, little-endian, each a multiple of 8 bytes long. Records are
 * only ever appended, and only their counters change afterwards, so an image is valid at every
 * instant. The same records make a process's profile, a merged job and a dump of live stacks.
 * docs/format.md has the rules for readers. */
#ifndef HL_FORMAT_PROFILE_H
#define HL_FORMAT_PROFILE_H

#include <stddef.h>
#include <stdint.h>

#define HL_MAGIC "HOTLINE\n"
#define HL_PROFILE_SUFFIX ".hotline"
#define HL_DUMP_SUFFIX ".stacks"

enum { HL_FORMAT_VERSION = 1, HL_ALIGNMENT = 8 };

struct hl_header {
    char magic[8];
    uint32_t version;
    uint32_t reserved;
    uint64_t size;     /* of the header and all records; a live file is longer */
    uint64_t checksum; /* hl_checksum of the records, or 0 in a file that is changed in place */
    uint64_t run_id;   /* shared by the processes of one run */
    uint64_t unused[3];
};

/* A record's offset in its process's own file (also after a merge), divided by HL_ALIGNMENT; 0 is
 * "none". References point to earlier records, except in a timeline. */
typedef uint32_t hl_ref;

enum hl_record_type {
    HL_RECORD_PENDING, /* reserved but never finished: skip it */
    HL_RECORD_PROCESS,
    HL_RECORD_NOTE,
    HL_RECORD_MODULE,
    HL_RECORD_THREAD,
    HL_RECORD_FRAME,
    HL_RECORD_COUNT,   /* struct hl_count_record, on the CPU */
    HL_RECORD_BLOCKED, /* struct hl_count_record, off the CPU */
    HL_RECORD_TIMELINE,
    HL_RECORD_REGION,
    HL_RECORD_REGION_TOTAL,
    HL_RECORD_SPAN,
    HL_RECORD_POSITION, /* in dumps only: format/position.h */
    HL_RECORD_SYMBOLS,  /* added by the command: symbols/ owns the payload */
};

/* Every record starts with a tag: its type in the low byte, its size in 8-byte units above. */
typedef uint32_t hl_tag;

#define HL_MAX_RECORD_SIZE ((size_t)0xffffff * HL_ALIGNMENT)

static inline hl_tag hl_make_tag(enum hl_record_type type, size_t size)
{
    return (hl_tag)((size + HL_ALIGNMENT - 1) / HL_ALIGNMENT) << 8 | type;
}

static inline enum hl_record_type hl_tag_type(hl_tag tag)
{
    return (enum hl_record_type)(tag & 0xff);
}

static inline size_t hl_tag_size(hl_tag tag)
{
    return (size_t)(tag >> 8) * HL_ALIGNMENT;
}

enum hl_ending {
    HL_ENDING_NONE,   /* still running, or killed without warning */
    HL_ENDING_EXIT,   /* status is the exit status */
    HL_ENDING_SIGNAL, /* status is the signal */
    HL_ENDING_EXEC,
};

enum hl_process_flag {
    HL_PROCESS_MPI = 1,         /* it called MPI_Init */
    HL_PROCESS_PRIMARY = 2,     /* it holds its rank's plain file name */
    HL_PROCESS_WALL = 4,        /* blocked time was sampled too */
    HL_PROCESS_PAUSED = 8,      /* sampling was off for a part of the run, on request */
    HL_PROCESS_EVENTS = 16,     /* weights count the event HL_NOTE_EVENT, not nanoseconds */
    HL_PROCESS_PERF = 32,       /* samples came from perf_event_open, not from the kernel's tick */
    HL_PROCESS_PERIODIC = 64,   /* saved at intervals: a killed run lacks its last samples */
    HL_PROCESS_FINALIZED = 128, /* it called MPI_Finalize */
};

/* The first record of a file. A merged file has one for each process.
 * Times named *_at count nanoseconds from the process's start_unix_ns. */
struct hl_process_record {
    hl_tag tag;
    uint32_t flags;
    uint32_t rank;
    uint32_t rank_count; /* 0 if no launcher told us */
    uint32_t pid;
    uint32_t parent_pid;
    uint32_t ending;
    uint32_t status;
    uint32_t machine;      /* ELF's EM_* */
    uint32_t thread_count; /* ever started */
    uint64_t start_unix_ns;
    uint64_t start_ticks; /* field 22 of /proc/PID/stat: tells a reused pid from ours */
    uint64_t elapsed_ns;  /* up to the latest sample, until the process ends */
    uint64_t user_ns;     /* these three from getrusage, twice a second and at the end */
    uint64_t system_ns;
    uint64_t peak_rss_bytes;
    uint64_t period;        /* the weight that one sample should have */
    uint64_t own_ns;        /* estimated time in hotline's handler */
    uint64_t lost_hits;     /* samples that could not be recorded */
    uint64_t paused_weight; /* what passed while sampling was paused */
    uint64_t cycles;        /* hardware counts; 0 where there are none */
    uint64_t instructions;
    uint64_t slots;
    uint64_t retiring_slots;
};

enum hl_note_key {
    HL_NOTE_COMMAND, /* the arguments, each followed by a NUL */
    HL_NOTE_EXECUTABLE,
    HL_NOTE_FOLDER,
    HL_NOTE_HOST,
    HL_NOTE_KERNEL,
    HL_NOTE_CPU_MODEL,
    HL_NOTE_AFFINITY, /* the allowed cores, as a bit set: core N is bit N % 8 of byte N / 8 */
    HL_NOTE_EVENT,
    HL_NOTE_PERF_MAP, /* a copy of /tmp/perf-PID.map: names for generated code */
    HL_NOTE_VDSO,     /* the vDSO's ELF image, if a stack passed through it */
    HL_NOTE_RANKS,    /* ENABLED_PROC: the ranks of the job that were to be sampled */
};

/* A fact about a process. A later note with the same key replaces an earlier one. */
struct hl_note_record {
    hl_tag tag;
    hl_ref process;
    uint32_t key;
    uint32_t size;
    char bytes[]; /* followed by at least one NUL */
};

/* A place in the code: a module's number and an address as it is in the module's file.
 * In module 0, code without a file, the address is the run-time one. */
typedef uint64_t hl_place;

enum { HL_NO_MODULE = 0, HL_ADDRESS_BITS = 48, HL_MAX_BUILD_ID = 32 };

static inline hl_place hl_make_place(unsigned module, uint64_t address)
{
    return (uint64_t)module << HL_ADDRESS_BITS | (address & ((1ULL << HL_ADDRESS_BITS) - 1));
}

static inline unsigned hl_place_module(hl_place place)
{
    return (unsigned)(place >> HL_ADDRESS_BITS);
}

static inline uint64_t hl_place_address(hl_place place)
{
    return place & ((1ULL << HL_ADDRESS_BITS) - 1);
}

enum hl_module_flag { HL_MODULE_EXECUTABLE = 1, HL_MODULE_VDSO = 2 };

/* Comes before the first frame that uses its number. May be repeated, with the same content. */
struct hl_module_record {
    hl_tag tag;
    uint16_t number;
    uint8_t flags;
    uint8_t build_id_size;
    uint8_t build_id[HL_MAX_BUILD_ID];
    uint64_t file_size; /* these two identify a file that has no build id; 0 if unknown */
    uint64_t modified_unix_ns;
    char path[]; /* absolute, or "[vdso]"; ends in a NUL */
};

enum { HL_THREAD_NAME_SIZE = 32 };

/* Stands for every thread past the limit on thread records. */
#define HL_POOLED_THREADS UINT32_MAX

struct hl_thread_record {
    hl_tag tag;
    hl_ref process;
    uint32_t number; /* 0 for the main thread, then in order of creation; or HL_POOLED_THREADS */
    uint32_t tid;
    uint64_t started_at;
    uint64_t ended_at; /* 0 if it was alive at the end */
    uint64_t cpu_ns;   /* from the thread's CPU clock; up to the latest sample while it runs */
    char name[HL_THREAD_NAME_SIZE]; /* NUL-padded; may be empty or fill the field */
};

/* How the outermost recorded frame of a stack came to be the last. */
enum hl_stack_end {
    HL_STACK_WHOLE,
    HL_STACK_NO_RULE,  /* no unwind table covers the frame */
    HL_STACK_BAD_READ, /* the table led to memory or a register that cannot be read */
    HL_STACK_STUCK,    /* the table led nowhere, or in a circle */
    HL_STACK_TOO_DEEP,
    HL_STACK_COARSENED, /* the profile was full, so callers were left out */
    HL_STACK_END_COUNT,
};

/* A node of the tree of stacks. An interrupted frame has the address of its next instruction; a
 * calling frame has its return address less one, which lies inside the call. Place 0 is unknown.
 * Threads that race may record one frame twice. */
struct hl_frame_record {
    hl_tag tag;
    hl_ref caller; /* below HL_STACK_END_COUNT it is an enum hl_stack_end */
    hl_place place;
};

/* The samples of one thread with one stack in one region. Records with the same three add up. */
struct hl_count_record {
    hl_tag tag;
    hl_ref thread;
    hl_ref frame;  /* the innermost */
    hl_ref region; /* the innermost, or 0 */
    uint64_t hits;
    uint64_t weight; /* nanoseconds; events in a HL_RECORD_COUNT under HL_PROCESS_EVENTS */
};

enum { HL_MARK_CORE_BITS = 16, HL_UNKNOWN_CORE = 0xffff };

/* One sample kept on a timeline. It stands for all the weight since the previous mark in time of
 * its thread and kind, so any subset of the marks is a valid, coarser timeline. */
struct hl_mark {
    hl_ref count;        /* skip the mark if this is 0 or lies past the end of the file */
    uint32_t cumulative; /* the weight so far, in the timeline's unit, modulo 2^32 */
    uint64_t time_core;  /* microseconds from the process's start << HL_MARK_CORE_BITS | core */
};

/* A thread's marks lie in no order, in any number of these. */
struct hl_timeline_record {
    hl_tag tag;
    hl_ref thread;
    uint32_t counts_type; /* HL_RECORD_COUNT or HL_RECORD_BLOCKED */
    uint32_t unit;        /* of weight */
    struct hl_mark marks[];
};

/* A named part of the run, inside its parent. */
struct hl_region_record {
    hl_tag tag;
    hl_ref parent;
    char name[]; /* ends in a NUL */
};

/* Exact figures for one thread in one region. Records with the same two add up. */
struct hl_region_total_record {
    hl_tag tag;
    hl_ref thread;
    hl_ref region;
    uint32_t reserved;
    uint64_t entries;
    uint64_t elapsed_ns; /* of the finished visits */
    uint64_t entered_at; /* of the visit under way, or 0 */
};

/* One finished visit to a region. As a run goes on, only ever longer visits get a record. */
struct hl_span_record {
    hl_tag tag;
    hl_ref total;
    uint64_t entered_at;
    uint64_t left_at;
};

/* Names, lines and hot code for one module, found by its identity rather than by its number. */
struct hl_symbols_record {
    hl_tag tag;
    uint32_t size;
    unsigned char bytes[];
};

/* Fletcher's two sums, over 64-bit words: as fast as the file can be read. */
struct hl_checksum {
    uint64_t words, sums;
};

/* BYTES is aligned, and SIZE a multiple of HL_ALIGNMENT. */
static inline void hl_checksum_add(struct hl_checksum *checksum, const void *bytes, size_t size)
{
    typedef uint64_t __attribute__((may_alias)) word;
    uint64_t words = checksum->words, sums = checksum->sums;

    for (size_t i = 0; i < size / sizeof(word); i++) {
        words += ((const word *)bytes)[i];
        sums += words;
    }
    *checksum = (struct hl_checksum){words, sums};
}

/* Never 0. */
static inline uint64_t hl_checksum(const struct hl_checksum *checksum)
{
    uint64_t value = checksum->words + (checksum->sums << 31 | checksum->sums >> 33);
    return value ? value : 1;
}

#endif
