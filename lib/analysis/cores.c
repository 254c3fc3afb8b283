#include "analysis/cores.h"

#include <string.h>

struct hl_cores hl_cores_of(const struct hl_model *model, const struct hl_process *process)
{
    const struct hl_bytes *affinity = &process->notes[HL_NOTE_AFFINITY];
    struct hl_cores cores = {};

    if (!affinity->at)
        return cores;
    memcpy(cores.bits, affinity->at, HL_MIN(affinity->size, sizeof cores.bits));
    HL_EACH_IN(thread, model->threads, process->threads)
        if (thread->core < HL_MAX_CORES)
            CPU_SET_S(thread->core, sizeof cores.bits, cores.bits);
    return cores;
}

uint32_t hl_count_cores(const struct hl_cores *cores)
{
    return (uint32_t)CPU_COUNT_S(sizeof cores->bits, cores->bits);
}

void hl_count_hardware(const struct hl_model *model, uint32_t *host_count, uint32_t *core_count)
{
    HL_VECTOR(struct hl_cores) hosts = {};
    struct hl_map ids = {};

    HL_EACH(process, model->processes) {
        struct hl_cores cores = hl_cores_of(model, process);
        hl_id *id = hl_map_slot(&ids, (uintptr_t)process->notes[HL_NOTE_HOST].at, 0);
        if (*id == HL_NONE) {
            *id = (hl_id)hosts.count;
            HL_PUSH(hosts, cores);
        }
        CPU_OR_S(sizeof cores.bits, hosts.at[*id].bits, hosts.at[*id].bits, cores.bits);
    }
    *host_count = (uint32_t)hosts.count;
    *core_count = 0;
    HL_EACH(host, hosts)
        *core_count += hl_count_cores(host);
    hl_map_free(&ids);
    free(hosts.at);
}
