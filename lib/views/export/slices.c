#include "views/export/slices.h"

#include "base/clock.h"
#include "views/export/costs.h"

#include <libiberty/libiberty.h>

struct open_slice {
    size_t slice;
    uint64_t lead_us; /* of its line over all others: a running majority vote */
};

struct slicer {
    const struct hl_export *export;
    const struct hl_model *model;
    hl_slices *slices;
    struct hl_range spans_to_come;
    HL_VECTOR(size_t) visits;          /* the open slices of regions, outermost first */
    HL_VECTOR(struct open_slice) open; /* and those inside them */
    struct hl_stack_frames frames;
    struct hl_range spans_after_mark;
    uint64_t *left_at; /* by region: the end of its latest visit to begin before the mark */
    uint64_t now_us;
};

static uint64_t microseconds(uint64_t ns)
{
    return (ns + HL_NS_PER_US / 2) / HL_NS_PER_US;
}

static bool continues(const struct slicer *slicer, const struct hl_slice *slice,
                      enum hl_slice_kind kind, hl_id line)
{
    const struct hl_line *lines = slicer->model->lines.at;

    return slice->kind == kind &&
           (kind != HL_SLICE_FUNCTION || lines[slice->id].function == lines[line].function);
}

/* Extends the open slice at DEPTH to END_US, or starts another there. */
static void extend(struct slicer *slicer, size_t depth, enum hl_slice_kind kind, hl_id line,
                   uint64_t end_us)
{
    if (depth == slicer->open.count ||
        !continues(slicer, &slicer->slices->at[slicer->open.at[depth].slice], kind, line)) {
        slicer->open.count = depth;
        HL_PUSH(slicer->open, (struct open_slice){slicer->slices->count, 0});
        HL_PUSH(*slicer->slices, (struct hl_slice){kind, line, slicer->now_us, 0});
    }
    struct open_slice *open = &slicer->open.at[depth];
    struct hl_slice *slice = &slicer->slices->at[open->slice];
    uint64_t length_us = end_us - slicer->now_us;

    slice->end_us = end_us;
    if (slice->id == line) {
        open->lead_us += length_us;
    } else if (open->lead_us >= length_us) {
        open->lead_us -= length_us;
    } else {
        open->lead_us = length_us - open->lead_us;
        slice->id = line;
    }
}

/* Gives the time up to END_US to MARK, which may be nullptr. */
static void spend(struct slicer *slicer, const struct hl_timeline_mark *mark, uint64_t end_us)
{
    size_t depth = 0;

    if (mark) {
        hl_id stack = hl_exported_stack(slicer->export, mark->stack);
        if (slicer->model->stacks.at[stack].end != HL_STACK_WHOLE)
            extend(slicer, depth++, HL_SLICE_CUT_OFF, HL_NONE, end_us);
        hl_stack_frames(slicer->model, stack, &slicer->frames);
        for (size_t i = slicer->frames.count; i--;)
            extend(slicer, depth++, HL_SLICE_FUNCTION, slicer->frames.at[i].line, end_us);
        if (mark->blocked)
            extend(slicer, depth++, HL_SLICE_BLOCKED, HL_NONE, end_us);
    } else {
        extend(slicer, depth++, HL_SLICE_UNSAMPLED, HL_NONE, end_us);
    }
    slicer->open.count = depth;
    slicer->now_us = end_us;
}

static struct hl_slice *innermost_visit(const struct slicer *slicer)
{
    size_t count = slicer->visits.count;
    return count ? &slicer->slices->at[slicer->visits.at[count - 1]] : nullptr;
}

/* Leaves and enters regions up to now. Returns the time of the next such step, or UINT64_MAX. */
static uint64_t catch_up_with_regions(struct slicer *slicer)
{
    for (;;) {
        const struct hl_slice *visit = innermost_visit(slicer);
        const struct hl_span *span = slicer->spans_to_come.count
                                         ? &slicer->model->spans.at[slicer->spans_to_come.first]
                                         : nullptr;
        uint64_t leave_us = visit ? visit->end_us : UINT64_MAX;
        uint64_t enter_us = span ? microseconds(span->entered_at) : UINT64_MAX;

        if (HL_MIN(leave_us, enter_us) > slicer->now_us)
            return HL_MIN(leave_us, enter_us);
        slicer->open.count = 0;
        if (!span || leave_us <= enter_us) {
            slicer->visits.count--;
            continue;
        }
        HL_PUSH(slicer->visits, slicer->slices->count);
        HL_PUSH(*slicer->slices, (struct hl_slice){HL_SLICE_REGION, span->region, enter_us,
                                                   HL_MIN(microseconds(span->left_at), leave_us)});
        slicer->spans_to_come.first++;
        slicer->spans_to_come.count--;
    }
}

static void pass_spans(struct slicer *slicer, const struct hl_timeline_mark *mark)
{
    for (struct hl_range *rest = &slicer->spans_after_mark; rest->count;
         rest->first++, rest->count--) {
        const struct hl_span *span = &slicer->model->spans.at[rest->first];
        if (span->entered_at > mark->at)
            break;
        slicer->left_at[span->region] = span->left_at;
    }
}

/* A function is shown only in the region that it was sampled in. So the part of a mark that
 * reaches into another region goes to a neighbour from there. */
static const struct hl_timeline_mark *mark_for_region(const struct slicer *slicer,
                                                      const struct hl_timeline_mark *mark)
{
    const struct hl_model *model = slicer->model;
    const struct hl_slice *visit = innermost_visit(slicer);
    struct hl_range marks = model->threads.at[mark->thread].marks;
    size_t position = mark - model->marks.at - marks.first;
    hl_id region = visit ? visit->id : HL_NONE;

    if (mark->region == region)
        return mark;
    if (position > 0 && mark[-1].region == region && mark[-1].blocked == mark->blocked)
        return mark - 1;
    if (position + 1 < marks.count && mark[1].region == region && mark[1].blocked == mark->blocked)
        return mark + 1;
    hl_id outer = mark->region; /* past the visits that were too short to keep */
    while (outer != region && outer != HL_NONE && slicer->left_at[outer] < mark->at)
        outer = model->regions.at[outer].parent;
    return outer == region ? mark : nullptr;
}

void hl_slice_thread(const struct hl_export *export, hl_id thread, struct hl_range spans,
                     hl_slices *slices)
{
    const struct hl_model *model = export->model;
    struct slicer slicer = {export,
                            model,
                            slices,
                            .spans_to_come = spans,
                            .spans_after_mark = spans,
                            .left_at = xcalloc(model->regions.count, sizeof *slicer.left_at)};
    uint64_t cursor_at = 0;

    slices->count = 0;
    HL_EACH_IN(mark, model->marks, model->threads.at[thread].marks) {
        uint64_t length = model->event && !mark->blocked ? mark->at - mark->since_at : mark->weight;

        /* Small gaps are closed: they would cut every slice of the stack in two. */
        if (mark->at > cursor_at + 2 * length || !slices->count) {
            cursor_at = HL_MAX(cursor_at, mark->at - HL_MIN(length, mark->at));
            slicer.now_us = microseconds(cursor_at);
            slicer.open.count = 0;
        }
        cursor_at += length;
        pass_spans(&slicer, mark);
        for (uint64_t end_us = microseconds(cursor_at); slicer.now_us < end_us;) {
            uint64_t step_us = catch_up_with_regions(&slicer);
            spend(&slicer, mark_for_region(&slicer, mark), HL_MIN(step_us, end_us));
        }
    }
    slicer.now_us = UINT64_MAX - 1;
    catch_up_with_regions(&slicer);

    free(slicer.left_at);
    free(slicer.visits.at);
    free(slicer.open.at);
    free(slicer.frames.at);
}
