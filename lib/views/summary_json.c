/* The summary for programs. */
#include "analysis/summary.h"
#include "views/activities.h"
#include "views/labels.h"
#include "views/summary.h"

static json_t *json_percent(double share)
{
    return share < 0 ? json_null() : hl_json_number(100 * share);
}

static void set_seconds(json_t *object, const char *name, uint64_t nanoseconds)
{
    hl_json_weight(object, name, false, (double)nanoseconds);
}

/* Null where nothing was counted. */
static void set_measured(json_t *object, const char *name, uint64_t count)
{
    hl_json_set(object, name, count ? json_integer((json_int_t)count) : json_null());
}

static void add_origin(json_t *object, const struct hl_model *model,
                       const struct hl_summary *summary)
{
    hl_json_string(object, "program", summary->program);
    hl_json_string(object, "command", summary->command);
    hl_json_string(object, "host", summary->host);
    hl_json_count(object, "hosts", summary->host_count);
    hl_json_string(object, "cpu_model", summary->cpu_model);
    hl_json_string(object, "kernel", summary->kernel);
    set_seconds(object, "start_unix", summary->start_unix_ns);
    hl_json_string(object, "path", model->path);
    hl_json_count(object, "result_bytes", summary->result_bytes);
}

static void add_resources(json_t *object, const struct hl_model *model,
                          const struct hl_summary *summary)
{
    set_seconds(object, "cpu", summary->cpu_ns);
    set_seconds(object, "user", summary->user_ns);
    set_seconds(object, "system", summary->system_ns);
    set_seconds(object, "off_cpu", summary->off_cpu_ns);
    hl_json_activities(object, model, summary->by_activity);
    hl_json_weight(object, "spinning", model->event, (double)summary->spinning);
    hl_json_weight(object, "overhead", model->event, (double)summary->overhead);
    hl_json_count(object, "processes", summary->process_count);
    hl_json_count(object, "threads", summary->thread_count);
    hl_json_count(object, "threads_per_rank", summary->threads_per_rank);
    set_measured(object, "cores", summary->core_count);
    hl_json_set(object, "cores_busy", hl_json_number(summary->cores_busy));
    hl_json_set(object, "cores_working", hl_json_number(summary->cores_working));
    set_measured(object, "peak_memory_bytes", summary->peak_rss_bytes);
    hl_json_set(object, "vectorised_percent", json_percent(summary->vectorised_share));
}

static void add_counters(json_t *object, const struct hl_counters *counters)
{
    set_measured(object, "cycles", counters->cycles);
    set_measured(object, "instructions", counters->instructions);
    hl_json_set(object, "ipc",
                counters->instructions_per_cycle > 0
                    ? hl_json_number(counters->instructions_per_cycle)
                    : json_null());
    hl_json_set(object, "retiring_percent",
                json_percent(counters->retiring_share > 0 ? counters->retiring_share : -1));
}

static void add_trust(json_t *object, const struct hl_model *model, const struct hl_trust *trust)
{
    hl_json_set(object, "rate_hz", model->event ? json_null() : hl_json_number(trust->rate_hz));
    hl_json_set(object, "share_error_percent", json_percent(trust->share_error));
    hl_json_set(object, "whole_stacks_percent", json_percent(trust->whole_stacks));
    hl_json_count(object, "lost_samples", trust->lost_hits);
    set_seconds(object, "unsampled", trust->unsampled_ns);
    hl_json_weight(object, "paused", model->event, (double)trust->paused_weight);
    set_seconds(object, "own_cost", trust->own_ns);
}

static json_t *json_hotspots(const struct hl_model *model, const struct hl_hotspot *spots,
                             size_t count, bool events, bool full_names)
{
    json_t *list = json_array();

    for (size_t i = 0; i < count; i++) {
        const struct hl_hotspot *spot = &spots[i];
        struct hl_line line =
            spot->line == HL_NONE ? (struct hl_line){} : model->lines.at[spot->line];
        json_t *object = json_object();
        hl_json_function(object, model, spot->function, full_names);
        hl_json_string(object, "caller", hl_function_name(model, spot->caller, full_names));
        hl_json_place(object, line.file, line.number);
        hl_json_string(object, "activity", hl_activity_key(spot->activity));
        hl_json_string(object, "arithmetic", spot->loop ? spot->loop->label : nullptr);
        hl_json_weight(object, "self", events, (double)spot->weight);
        hl_json_set(object, "self_percent", json_percent(spot->share));
        hl_json_count(object, "self_hits", spot->hits);
        hl_json_spread(object, model, events, &spot->spread);
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *json_regions(const struct hl_model *model, const struct hl_summary *summary)
{
    json_t *list = json_array();

    HL_EACH(region, summary->regions) {
        json_t *object = json_object();
        hl_json_string(object, "region", model->regions.at[region->region].path);
        hl_json_count(object, "count", region->entries);
        set_seconds(object, "elapsed", region->elapsed_ns);
        hl_json_weight(object, "total", model->event, (double)region->weight);
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *json_finding(const struct hl_model *model, const struct hl_finding *finding,
                            bool full_names)
{
    json_t *object = json_object(), *list = json_array();

    hl_json_string(object, "kind", hl_finding_kind_name(finding->kind));
    hl_json_string(object, "headline", finding->headline);
    hl_json_string(object, "detail", finding->detail);
    hl_json_string(object, "advice", finding->advice);
    hl_json_string(object, "ranks", finding->ranks);
    hl_json_set(object, "percent", json_percent(finding->share));
    hl_json_set(object, "saving_s", hl_json_number(finding->saving_s));
    hl_json_set(object, "saving_core_hours", hl_json_number(finding->saving_core_hours));
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const struct hl_evidence *evidence = &finding->evidence[i];
        json_t *place = json_object();
        hl_json_string(place, "role", evidence->role);
        hl_json_function(place, model, evidence->function, full_names);
        hl_json_string(place, "file", evidence->file);
        set_measured(place, "first_line", evidence->first_line);
        set_measured(place, "last_line", evidence->last_line);
        set_seconds(place, "time", evidence->weight);
        hl_json_string(place, "note", evidence->note);
        json_array_append_new(list, place);
    }
    hl_json_set(object, "evidence", list);
    return object;
}

void hl_print_summary_json(FILE *stream, const struct hl_model *model, bool full_names)
{
    struct hl_summary *summary = hl_summarise(model);
    json_t *object = hl_json_head(model), *findings = json_array();

    add_origin(object, model, summary);
    add_resources(object, model, summary);
    add_counters(object, &summary->counters);
    add_trust(object, model, &summary->trust);
    hl_json_string(object, "verdict", summary->verdict);
    hl_json_string(object, "next_command", summary->next_command);
    hl_json_set(object, "hotspots",
                json_hotspots(model, summary->hotspots.at, summary->hotspots.count, model->event,
                              full_names));
    hl_json_set(object, "blocked_spots",
                json_hotspots(model, summary->blocked_spots.at, summary->blocked_spots.count, false,
                              full_names));
    hl_json_set(object, "regions", json_regions(model, summary));
    HL_EACH(finding, summary->findings.list)
        json_array_append_new(findings, json_finding(model, finding, full_names));
    hl_json_set(object, "findings", findings);
    hl_json_print(object, stream);
    hl_summary_free(summary);
}
