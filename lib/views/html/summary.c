/* The page's summary, in words: what does not change with the page's filters. */
#include "analysis/summary.h"
#include "base/figures.h"
#include "views/html/draft.h"

#include <libiberty/libiberty.h>
#include <stdarg.h>
#include <time.h>

[[gnu::format(printf, 3, 4)]]
static void add_fact(json_t *facts, const char *label, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *value = xvasprintf(format, arguments);
    va_end(arguments);
    if (*value)
        json_array_append_new(facts, json_pack("[so]", label, hl_json_text(value)));
    free(value);
}

static json_t *figures_json(const struct hl_model *model, const struct hl_summary *summary)
{
    json_t *figures = json_array();

    add_fact(figures, "elapsed", "%s", hl_show_ns(summary->elapsed_ns).text);
    add_fact(figures, "CPU time", "%s", hl_show_ns(summary->cpu_ns).text);
    if (model->rank_count > 1)
        add_fact(figures, "ranks × threads", "%s × %u", hl_show_count(model->rank_count).text,
                 summary->threads_per_rank);
    else if (summary->threads_per_rank > 1)
        add_fact(figures, "threads", "%u", summary->threads_per_rank);
    if (summary->peak_rss_bytes)
        add_fact(figures, "peak memory", "%s", hl_show_bytes(summary->peak_rss_bytes).text);
    return figures;
}

static void add_trust(json_t *facts, const struct hl_model *model, const struct hl_trust *trust)
{
    if (model->event)
        add_fact(facts, "Samples", "%s, of %s", hl_show_count(model->hits).text, model->event);
    else
        add_fact(facts, "Samples", "%s at %.0f Hz", hl_show_count(model->hits).text,
                 trust->rate_hz);
    if (model->hits)
        add_fact(facts, "Accuracy", "shares are good to ±%.1f points; %s of stacks are whole",
                 HL_MAX(100 * trust->share_error, 0.1), hl_show_share(trust->whole_stacks).text);
    if (trust->lost_hits)
        add_fact(facts, "Lost", "%s", hl_show_counted(trust->lost_hits, "sample").text);
    if (trust->unsampled_ns)
        add_fact(facts, "Not sampled", "%s of CPU time", hl_show_ns(trust->unsampled_ns).text);
    if (trust->paused_weight && !model->event)
        add_fact(facts, "Paused", "for %s of CPU time", hl_show_ns(trust->paused_weight).text);
}

static void add_regions(json_t *facts, const struct hl_model *model,
                        const struct hl_summary *summary)
{
    HL_EACH(region, summary->regions)
        add_fact(facts, region == summary->regions.at ? "Regions" : "", "%s: %s in %s",
                 model->regions.at[region->region].path, hl_show_ns(region->elapsed_ns).text,
                 hl_show_counted(region->entries, "visit").text);
}

static json_t *facts_json(const struct hl_model *model, const struct hl_summary *summary)
{
    json_t *facts = json_array();
    time_t start = (time_t)(summary->start_unix_ns / 1000000000);
    char date[64];

    strftime(date, sizeof date, "%F %T UTC", gmtime(&start));
    add_fact(facts, "Result", "%s%s", model->path, model->narrowed ? ", filtered" : "");
    add_fact(facts, "Started", "%s", date);
    if (summary->host_count > 1)
        add_fact(facts, "Hosts", "%s and %u more", summary->host, summary->host_count - 1);
    else
        add_fact(facts, "Host", "%s", summary->host);
    add_fact(facts, "CPU", "%s", summary->cpu_model);
    add_fact(facts, "Cores", "%.1f busy on average, %.1f with work", summary->cores_busy,
             summary->cores_working);
    if (summary->vectorised_share >= 0)
        add_fact(facts, "Vectorised", "%s of floating-point work",
                 hl_show_share(summary->vectorised_share).text);
    if (summary->counters.cycles)
        add_fact(facts, "Cycles", "%s, %.2f instructions in each",
                 hl_show_count(summary->counters.cycles).text,
                 summary->counters.instructions_per_cycle);
    add_regions(facts, model, summary);
    add_trust(facts, model, &summary->trust);
    return facts;
}

static json_t *evidence_json(struct hl_run_draft *draft, const struct hl_evidence *evidence)
{
    hl_draft_source(draft, evidence->module, evidence->file, evidence->first_line,
                    evidence->first_line);
    return json_pack("{so so so si si so}", "role", hl_json_text(evidence->role), "fn",
                     hl_id_json(evidence->function), "file",
                     hl_id_json(hl_draft_file(draft, evidence->file)), "first",
                     evidence->first_line, "last", evidence->last_line, "note",
                     hl_json_text(evidence->note));
}

static json_t *finding_json(struct hl_run_draft *draft, const struct hl_finding *finding)
{
    json_t *evidence = json_array();

    for (size_t i = 0; i < finding->evidence_count; i++)
        json_array_append_new(evidence, evidence_json(draft, &finding->evidence[i]));
    return json_pack("{ss so so so so}", "kind", hl_finding_kind_name(finding->kind), "headline",
                     hl_json_text(finding->headline), "detail", hl_json_text(finding->detail),
                     "advice", hl_json_text(finding->advice), "evidence", evidence);
}

void hl_draft_summary(struct hl_run_draft *draft)
{
    const struct hl_model *model = draft->model;
    struct hl_summary *summary = hl_summarise(model);
    json_t *problems = json_array(), *findings = json_array();

    HL_EACH(problem, model->problems)
        json_array_append_new(problems, hl_json_text(problem->text));
    HL_EACH(finding, summary->findings.list)
        json_array_append_new(findings, finding_json(draft, finding));
    hl_json_set(draft->run, "summary",
                json_pack("{so so so so so so so}", "program", hl_json_text(summary->program),
                          "command", hl_json_text(summary->command), "verdict",
                          hl_json_text(summary->verdict), "figures", figures_json(model, summary),
                          "facts", facts_json(model, summary), "problems", problems, "findings",
                          findings));
    hl_summary_free(summary);
}
