#include "views/notes.h"

#include "analysis/findings.h"
#include "base/figures.h"

#include <libiberty/libiberty.h>

static const double NOTABLE_GAP = 0.02;

void hl_print_note(struct hl_terminal *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct hl_sentence note = {xvasprintf(format, arguments)};
    va_end(arguments);
    hl_finish_note(out, &note);
}

void hl_finish_note(struct hl_terminal *out, struct hl_sentence *note)
{
    if (note->text)
        hl_move_to(out, 2);
    hl_sentence_print(note, out, HL_DIM);
}

void hl_print_footnotes(struct hl_terminal *out, struct hl_labels *labels, bool about_lines)
{
    const struct hl_model *model = labels->model;
    struct hl_sentence notes = {0};
    struct hl_findings findings = {0};
    uint64_t unsampled_ns = 0;

    if (hl_labels_note(labels))
        hl_sentence_add(&notes, "%s", hl_labels_note(labels));
    HL_EACH(process, model->processes)
        unsampled_ns += process->unsampled_ns;
    if ((double)unsampled_ns > NOTABLE_GAP * (double)model->weight)
        hl_sentence_join(&notes, " ", "Another %s of CPU time has no samples.",
                         hl_show_ns(unsampled_ns).text);
    if (about_lines)
        hl_find_missing_debug_info(model, &findings);
    if (notes.text || findings.list.count)
        hl_end_line(out);
    HL_EACH(finding, findings.list)
        hl_print_note(out, "%s", finding->headline);
    hl_finish_note(out, &notes);
    hl_findings_free(&findings);
}
