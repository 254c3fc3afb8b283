/* Where a loop is written. Its instructions have the lines of all that was inlined into it, and
 * only the sampled ones have the calls that led there. */
#include "symbols/loop_evidence.h"

/* Lines further apart than this are taken to be of different functions. */
enum { LARGEST_GAP = 8 };

static constexpr size_t NO_LEVEL = SIZE_MAX;

/* Level 0 is the machine-code function. */
static const struct hl_source_frame *frame_at(const struct hl_location *location, size_t level)
{
    return &location->frames[location->depth - 1 - level];
}

/* How many levels of inlining all samples are in together. The loop cannot lie deeper. */
static size_t shared_levels(const struct hl_loop_evidence *evidence)
{
    size_t shared = evidence->samples.count ? evidence->samples.at[0]->depth : 0;

    HL_EACH(sample, evidence->samples) {
        const struct hl_location *first = evidence->samples.at[0];
        size_t level = 1;
        while (level < HL_MIN(shared, (*sample)->depth) &&
               frame_at(*sample, level)->function == frame_at(first, level)->function &&
               frame_at(*sample, level - 1)->line == frame_at(first, level - 1)->line)
            level++;
        shared = level;
    }
    return shared;
}

static bool may_be_in(const struct hl_instruction *instruction, const struct hl_source_frame *frame)
{
    return frame->file && instruction->file == frame->file &&
           (frame->function->file != frame->file || instruction->line >= frame->function->line);
}

/* The closing branch is on the line of the `for` or `do`, unless its condition was inlined. */
static size_t level_of_branch(const struct hl_loop_evidence *evidence, size_t shared)
{
    size_t best = NO_LEVEL;

    for (size_t level = 0; level < shared; level++) {
        const struct hl_source_frame *frame = frame_at(evidence->samples.at[0], level);
        if (may_be_in(evidence->branch, frame) &&
            (best == NO_LEVEL ||
             frame->function->line > frame_at(evidence->samples.at[0], best)->function->line))
            best = level;
    }
    return best;
}

static bool are_near(unsigned line, unsigned other)
{
    return HL_MAX(line, other) - HL_MIN(line, other) <= LARGEST_GAP;
}

/* Then a sample from elsewhere is a stray line, as optimisers leave them. */
static bool is_mostly_at_branch(const struct hl_loop_evidence *evidence)
{
    size_t near = 0;

    HL_EACH(instruction, evidence->instructions)
        near += (*instruction)->file == evidence->branch->file &&
                are_near((*instruction)->line, evidence->branch->line);
    return 2 * near > evidence->instructions.count;
}

static size_t outermost_level_with_code(const struct hl_loop_evidence *evidence, size_t shared)
{
    for (size_t level = 0; level + 1 < shared; level++) {
        const struct hl_source_frame *frame = frame_at(evidence->samples.at[0], level);
        HL_EACH(instruction, evidence->instructions)
            if (may_be_in(*instruction, frame) && are_near((*instruction)->line, frame->line))
                return level;
    }
    return shared - 1;
}

static int by_number(const void *left, const void *right)
{
    return HL_COMPARE(*(const unsigned *)left, *(const unsigned *)right);
}

/* Widens LOOP over the nearby lines that it has in the function at LEVEL, or in any. */
static void widen(struct hl_loop *loop, const struct hl_loop_evidence *evidence, size_t level)
{
    HL_VECTOR(unsigned) lines = {};

    HL_EACH(instruction, evidence->instructions)
        if ((*instruction)->file == loop->file &&
            (level == NO_LEVEL ||
             may_be_in(*instruction, frame_at(evidence->samples.at[0], level))))
            HL_PUSH(lines, (*instruction)->line);
    HL_EACH(sample, evidence->samples)
        if (level != NO_LEVEL && frame_at(*sample, level)->file == loop->file)
            HL_PUSH(lines, frame_at(*sample, level)->line);
    HL_SORT(lines, by_number);
    for (size_t i = 0; i < lines.count; i++) {
        unsigned above = lines.at[i], below = lines.at[lines.count - 1 - i];
        if (above > loop->last_line && are_near(above, loop->last_line))
            loop->last_line = above;
        if (below && below < loop->first_line && are_near(below, loop->first_line))
            loop->first_line = below;
    }
    free(lines.at);
}

void hl_place_loop(struct hl_loop *loop, const struct hl_loop_evidence *evidence)
{
    size_t shared = shared_levels(evidence), level = level_of_branch(evidence, shared);
    struct hl_source_frame start = {.file = evidence->branch->file, .line = evidence->branch->line};

    if (shared && level == NO_LEVEL && !is_mostly_at_branch(evidence)) {
        level = outermost_level_with_code(evidence, shared);
        start = *frame_at(evidence->samples.at[0], level);
    }
    loop->file = start.file;
    loop->first_line = loop->last_line = start.line;
    widen(loop, evidence, level);
}
