#include "analysis/distribution.h"

#include <libiberty/libiberty.h>
#include <math.h>

/* Tukey's "far out", in ranges between the quartiles; but at least so many sampling errors that
 * none of 100,000 equal ranks is that far out, and at least a part of the median. */
static const double FENCE = 3, SAMPLING_ERRORS = 5, LEAST_PART = 0.05;

static int compare_weights(const void *a, const void *b)
{
    return HL_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

struct hl_distribution hl_distribution_of(const struct hl_table *ranks, enum hl_activity activity)
{
    const struct hl_model *model = ranks->model;
    size_t count = ranks->rows.count;
    uint64_t *weights = xcalloc(count, sizeof *weights);
    struct hl_distribution result = {};

    HL_EACH(row, ranks->rows)
        weights[row->id] = row->activities[activity];
    for (hl_id rank = 0; rank < count; rank++)
        hl_spread_add(&result.spread, rank, weights[rank]);
    hl_spread_finish(&result.spread, count);
    qsort(weights, count, sizeof *weights, compare_weights);
    for (size_t i = 0; i < HL_QUARTILE_COUNT; i++)
        result.quartiles[i] = weights[(count - 1) * i / (HL_QUARTILE_COUNT - 1)];
    free(weights);

    double lower = (double)result.quartiles[HL_MEDIAN - 1],
           upper = (double)result.quartiles[HL_MEDIAN + 1];
    double median = (double)result.quartiles[HL_MEDIAN];
    double period = (double)model->weight / (double)HL_MAX(model->hits, 1);
    double margin =
        fmax(SAMPLING_ERRORS * sqrt(fmax(median, period) * period), LEAST_PART * median);
    result.usual_low = fmin(lower - FENCE * (upper - lower), median - margin);
    result.usual_high = fmax(upper + FENCE * (upper - lower), median + margin);
    return result;
}
