#include "views/notes.h"

#include "analysis/cost.h"
#include "base/figures.h"
#include "views/sentence.h"

#include <libiberty/libiberty.h>

static const double HOT_MODULE = 0.05, NOTABLE_GAP = 0.02;

void hl_print_note(struct hl_terminal *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct hl_sentence note = {xvasprintf(format, arguments)};
    va_end(arguments);
    hl_move_to(out, 2);
    hl_sentence_print(&note, out, HL_DIM);
}

static void note_missing_lines(struct hl_sentence *notes, const struct hl_model *model)
{
    uint64_t *work = xcalloc(model->modules.count, sizeof *work);

    HL_EACH(sample, model->samples)
        if (hl_sample_activity(model, sample) == HL_ACTIVITY_WORK)
            work[model->sites.at[model->stacks.at[sample->stack].site].module] += sample->weight;
    for (hl_id module = 0; module < model->modules.count; module++) {
        double share = hl_share_of(model, HL_SELF, work[module]);
        const char *advice =
            share >= HOT_MODULE ? hl_symbols_advice(model->modules.at[module].symbols) : NULL;
        if (advice)
            hl_sentence_join(notes, " ", "No source lines for %s: %s", hl_show_share(share).text,
                             advice);
    }
    free(work);
}

void hl_print_footnotes(struct hl_terminal *out, struct hl_labels *labels, bool about_lines)
{
    const struct hl_model *model = labels->model;
    struct hl_sentence notes = {0};
    uint64_t unsampled_ns = 0;

    if (hl_labels_note(labels))
        hl_sentence_add(&notes, "%s", hl_labels_note(labels));
    HL_EACH(process, model->processes)
        unsampled_ns += process->unsampled_ns;
    if ((double)unsampled_ns > NOTABLE_GAP * (double)model->weight)
        hl_sentence_join(&notes, " ", "Another %s of CPU time has no samples.",
                         hl_show_ns(unsampled_ns).text);
    if (about_lines)
        note_missing_lines(&notes, model);
    if (notes.text) {
        hl_end_line(out);
        hl_print_note(out, "%s", notes.text);
    }
    free(notes.text);
}
