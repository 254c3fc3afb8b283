/* The summary's findings, each with the source that bears it out. */
#include "analysis/source_text.h"
#include "views/notes.h"
#include "views/summary_parts.h"

#include <string.h>

enum { MOST_FINDINGS = 5, FINDINGS_IN_FULL = 2, MOST_QUOTED_LINES = 3, TEXT_COLUMN = 5 };

static void print_paragraph(struct hl_terminal *out, enum hl_style style, const char *text)
{
    if (text) {
        hl_move_to(out, TEXT_COLUMN);
        hl_print_wrapped(out, style, "%s", text);
    }
}

/* LINE can be had. */
static int indent_of(const struct hl_model *model, const struct hl_evidence *evidence,
                     uint32_t line)
{
    struct hl_symbols *symbols = model->modules.at[evidence->module].symbols;

    return (int)strspn(hl_symbols_source_line(symbols, evidence->file, line), " \t");
}

static void print_evidence(const struct hl_summary_page *page, const struct hl_evidence *evidence)
{
    struct hl_terminal *out = page->out;
    uint32_t last = HL_MAX(evidence->first_line, evidence->last_line);
    const char *note = evidence->note;

    for (uint32_t line = evidence->first_line; line <= last; line++) {
        const char *text = hl_trusted_source(page->model, evidence->module, evidence->file, line);
        if (!*text)
            break;
        if (line - evidence->first_line == MOST_QUOTED_LINES) {
            hl_print(out, HL_DIM, "%*s | ...\n", TEXT_COLUMN + 4, "");
            break;
        }
        hl_print(out, HL_DIM, "%*u | ", TEXT_COLUMN + 4, line);
        hl_move_to(out, out->column + indent_of(page->model, evidence, line) -
                            indent_of(page->model, evidence, evidence->first_line));
        hl_print(out, HL_CODE, "%s", text);
        if (line == last && note && out->column + 4 + hl_text_width(note) <= out->width) {
            hl_print(out, HL_DIM, "    %s", note);
            note = nullptr;
        }
        hl_end_line(out);
    }
    print_paragraph(out, HL_DIM, note);
}

static void print_finding(const struct hl_summary_page *page, const struct hl_finding *finding,
                          int number)
{
    struct hl_terminal *out = page->out;

    if (number == 1)
        hl_end_line(out);
    hl_print(out, HL_BOLD, "  %d. ", number);
    hl_print_wrapped(out, HL_BOLD, "%s", finding->headline);
    /* No table shows who waits for whom, so that is never cut to its headline. */
    if (number > FINDINGS_IN_FULL && finding->kind != HL_FINDING_RANK_IMBALANCE)
        return;
    print_paragraph(out, HL_PLAIN, finding->detail);
    for (size_t i = 0; i < finding->evidence_count; i++)
        if (finding->evidence[i].quoted)
            print_evidence(page, &finding->evidence[i]);
    /* Advice is interned, and goes without saying twice in a row. */
    if (number == 1 || finding->advice != finding[-1].advice)
        print_paragraph(out, HL_PLAIN, finding->advice);
}

void hl_print_findings(const struct hl_summary_page *page)
{
    int count = 0;

    HL_EACH(finding, page->summary->findings.list)
        if (finding->kind != HL_FINDING_NO_DEBUG_INFO && ++count <= MOST_FINDINGS)
            print_finding(page, finding, count);
    if (count > MOST_FINDINGS)
        hl_print_note(page->out, "%d more in 'hotline report --format json'.",
                      count - MOST_FINDINGS);

    HL_EACH(finding, page->summary->findings.list)
        if (finding->kind == HL_FINDING_NO_DEBUG_INFO) {
            if (!count++)
                hl_end_line(page->out);
            hl_print_missing_lines(page->out, HL_WARM, finding);
        }
}
