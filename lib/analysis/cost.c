#include "analysis/cost.h"

static void close_rank(struct hl_spread *spread)
{
    uint64_t weight = spread->open_weight;

    if (!weight)
        return;
    if (!spread->closed_ranks++ || weight < spread->min)
        spread->min = weight;
    if (weight > spread->max) {
        spread->max = weight;
        spread->max_rank = spread->open_rank;
    }
    if (spread->open_rank < HL_FEW_RANKS)
        spread->of_rank[spread->open_rank] = weight;
    spread->mean += (double)weight;
    spread->open_weight = 0;
}

void hl_spread_add(struct hl_spread *spread, hl_id rank, uint64_t weight)
{
    if (rank != spread->open_rank)
        close_rank(spread);
    spread->open_rank = rank;
    spread->open_weight += weight;
}

void hl_spread_finish(struct hl_spread *spread, size_t rank_count)
{
    close_rank(spread);
    if (spread->closed_ranks < rank_count)
        spread->min = 0;
    spread->mean /= (double)rank_count;
}

double hl_share_of(const struct hl_model *model, enum hl_measure measure, uint64_t weight)
{
    uint64_t whole = hl_measure_is_blocked(measure) ? model->blocked_weight : model->weight;

    return whole ? (double)weight / (double)whole : 0;
}
