#include "views/notes.h"

#include "base/clock.h"
#include "base/figures.h"

#include <libiberty/libiberty.h>

/* Every run lacks a tick or so at its end. */
static const double NOTABLE_SHARE = 0.02;
static const uint64_t NOTABLE_NS = 20 * HL_NS_PER_MS;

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

void hl_note_more_rows(struct hl_terminal *out, size_t count, double share)
{
    hl_print_note(out, "%s%s%s; --limit 0 shows all.", hl_show_counted(count, "more row").text,
                  share > 0 ? " with " : "", share > 0 ? hl_show_share(share).text : "");
}

void hl_print_missing_lines(struct hl_terminal *out, enum hl_style style,
                            const struct hl_finding *finding)
{
    hl_move_to(out, 2);
    if (out->width == HL_UNLIMITED_WIDTH)
        hl_print(out, style, "%s\n", finding->headline);
    else
        hl_print_wrapped(out, style, "%s", finding->headline);
}

void hl_add_unsampled(struct hl_sentence *note, const struct hl_model *model)
{
    uint64_t unsampled_ns = 0;

    HL_EACH(process, model->processes)
        unsampled_ns += process->unsampled_ns;
    if ((double)unsampled_ns > NOTABLE_SHARE * (double)model->weight && unsampled_ns > NOTABLE_NS)
        hl_sentence_join(note, " ", "%s of CPU time has no samples, and is not in the shares.",
                         hl_show_ns(unsampled_ns).text);
}

void hl_print_footnotes(struct hl_terminal *out, struct hl_labels *labels, bool about_lines)
{
    const struct hl_model *model = labels->model;
    struct hl_sentence notes = {};
    struct hl_findings findings = {};

    if (hl_labels_note(labels))
        hl_sentence_add(&notes, "%s", hl_labels_note(labels));
    hl_add_unsampled(&notes, model);
    if (about_lines)
        hl_find_missing_debug_info(model, &findings);
    if (notes.text || findings.list.count)
        hl_end_line(out);
    HL_EACH(finding, findings.list)
        hl_print_missing_lines(out, HL_DIM, finding);
    hl_finish_note(out, &notes);
    hl_findings_free(&findings);
}
