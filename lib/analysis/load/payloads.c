#include "analysis/load/payloads.h"

#include "analysis/load/problems.h"
#include "base/progress.h"
#include "symbols/relay.h"

void hl_payloads_after_process(struct hl_payloads *payloads, const struct hl_model *model,
                               bool loaded)
{
    /* Only a module's symbols tell how much was known of it when the job ran. */
    bool has_new_module = model->modules.count > payloads->known_modules;

    payloads->takes_next =
        has_new_module || (loaded && payloads->taken_bytes < HL_EAGER_PAYLOAD_BYTES);
    payloads->known_modules = model->modules.count;
}

void hl_payloads_offer(struct hl_payloads *payloads, struct hl_stack_pool *pool,
                       const struct hl_planned_part *part, const struct hl_reader *reader)
{
    if (part->alone && !payloads->takes_next) {
        HL_PUSH(payloads->put_off, *part);
        return;
    }
    payloads->taken_bytes += part->size;
    hl_pool_symbols(pool, hl_part_symbols(&reader->part), reader->name);
}

void hl_payloads_fill_gaps(const struct hl_payloads *payloads, struct hl_stack_pool *pool,
                           const struct hl_inputs *inputs)
{
    if (!payloads->put_off.count || !hl_resolver_has_gaps(pool->model->resolver))
        return;
    struct hl_progress progress = hl_progress_start("reading names", payloads->put_off.count);
    struct hl_reader reader = {};

    HL_EACH(part, payloads->put_off) {
        if (!hl_read_planned(&reader, inputs, part))
            hl_add_problem(pool->model, HL_PROBLEM_NO_NAMES, "%s", reader.error.text);
        else if (hl_part_symbols(&reader.part))
            hl_pool_symbols(pool, hl_part_symbols(&reader.part), reader.name);
        hl_progress_show(&progress, (uint64_t)(part - payloads->put_off.at));
    }
    hl_progress_end(&progress);
    hl_reader_free(&reader);
}
