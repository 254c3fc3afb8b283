#include "analysis/pairing.h"

#include "analysis/source_text.h"

#include <libiberty/libiberty.h>
#include <string.h>

/* The rows of one side with one function and place: a loop's vector body and its remainder, say. */
struct piece {
    const char *key; /* of its function */
    enum hl_side side;
    const char *file;    /* its last part; "" where the whole function is meant */
    int64_t first, last; /* lines, from the function's start if it is in the same file */
    const char *text;
    const struct hl_row *row;
    struct hl_amount amount;
    struct piece *partner;
};

struct pieces {
    struct piece *at;
    size_t count, capacity;
};

static bool same_binary(const struct hl_module_identity *a, const struct hl_module_identity *b)
{
    if (a->build_id_size || b->build_id_size)
        return a->build_id_size == b->build_id_size &&
               memcmp(a->build_id, b->build_id, a->build_id_size) == 0;
    return a->file_size == b->file_size && a->modified_unix_ns == b->modified_unix_ns &&
           a->kind == b->kind;
}

bool hl_has_binary(const struct hl_model *model, const struct hl_module *module)
{
    const struct hl_module_identity *wanted = hl_symbols_identity(module->symbols);

    HL_EACH(candidate, model->modules)
        if (same_binary(hl_symbols_identity(candidate->symbols), wanted))
            return true;
    return false;
}

static struct piece piece_of(const struct hl_diff *diff, enum hl_side side,
                             const struct hl_row *row, const char *key)
{
    const struct hl_model *model = diff->tables[side].model;
    const struct hl_model_function *function = &model->functions.at[row->function];

    struct piece piece = {.key = key,
                          .side = side,
                          .file = "",
                          .text = "",
                          .row = row,
                          .amount = row->cost.of[diff->options.measure]};

    if (row->file && (diff->options.by == HL_BY_LINE || row->loop)) {
        bool in_own_file = function->file && strcmp(function->file, row->file) == 0;
        piece.file = in_own_file ? "." : lbasename(row->file);
        piece.first = (int64_t)row->line - (in_own_file ? function->line : 0);
        piece.last = piece.first + (row->last_line > row->line ? row->last_line - row->line : 0);
        piece.text = hl_trusted_source(model, row->module, row->file, row->line);
    }
    return piece;
}

static int compare_groups(const struct piece *a, const struct piece *b)
{
    return a->key != b->key ? strcmp(a->key, b->key) : strcmp(a->file, b->file);
}

static int compare_places(const struct piece *a, const struct piece *b)
{
    int order = compare_groups(a, b);

    if (!order)
        order = HL_COMPARE(a->side, b->side);
    return order ? order : HL_COMPARE(a->first, b->first);
}

/* Rows are in order of weight, so the heaviest of a place comes first. */
static int compare_pieces(const void *first, const void *second)
{
    const struct piece *a = first, *b = second;
    int order = compare_places(a, b);

    return order ? order : HL_COMPARE(a->row, b->row);
}

static void pool_equal_places(struct pieces *pieces)
{
    size_t kept = 0;

    HL_SORT(*pieces, compare_pieces);
    HL_EACH(piece, *pieces) {
        struct piece *last = kept ? &pieces->at[kept - 1] : nullptr;
        if (last && compare_places(last, piece) == 0) {
            last->amount.hits += piece->amount.hits;
            last->amount.weight += piece->amount.weight;
        } else {
            pieces->at[kept++] = *piece;
        }
    }
    pieces->count = kept;
}

/* The pieces of one function in one file, each side in order of lines. */
struct group {
    struct piece *before, *after, *end;
};

enum likeness { SAME_TEXT, SAME_PLACE };

/* How far CANDIDATE is from where PIECE should be after a move by SHIFT; -1 if it is not alike. */
static int64_t distance(const struct piece *piece, const struct piece *candidate, int64_t shift,
                        enum likeness likeness)
{
    bool alike = likeness == SAME_TEXT ? *piece->text && strcmp(piece->text, candidate->text) == 0
                                       : piece->first + shift <= candidate->last &&
                                             candidate->first <= piece->last + shift;

    return alike && !candidate->partner ? llabs(piece->first + shift - candidate->first) : -1;
}

static struct piece *nearest(struct group group, const struct piece *piece, int64_t shift,
                             enum likeness likeness)
{
    struct piece *best = nullptr;
    int64_t best_distance = INT64_MAX;

    for (struct piece *candidate = group.after; candidate < group.end && best_distance;
         candidate++) {
        int64_t apart = distance(piece, candidate, shift, likeness);
        if (apart >= 0 && apart < best_distance) {
            best = candidate;
            best_distance = apart;
        }
    }
    return best;
}

/* Whether another line with PIECE's text has a better claim on CANDIDATE. */
static bool has_rival(struct group group, const struct piece *piece, const struct piece *candidate,
                      int64_t shift)
{
    for (const struct piece *rival = piece + 1; rival < group.after; rival++) {
        int64_t apart = distance(rival, candidate, shift, SAME_TEXT);
        if (apart >= 0 && apart < distance(piece, candidate, shift, SAME_TEXT))
            return true;
    }
    return false;
}

static void join(struct piece *a, struct piece *b)
{
    a->partner = b;
    b->partner = a;
}

/* A line is taken to have moved as far as the last paired line before it. */
static void pair_alike(struct group group, enum likeness likeness)
{
    int64_t shift = 0;

    for (struct piece *piece = group.before; piece < group.after; piece++) {
        struct piece *partner = piece->partner ? nullptr : nearest(group, piece, shift, likeness);
        if (partner && !has_rival(group, piece, partner, shift))
            join(piece, partner);
        if (piece->partner)
            shift = piece->partner->first - piece->first;
    }
}

static struct piece *only_single(struct piece *first, struct piece *end)
{
    struct piece *single = nullptr;

    for (struct piece *piece = first; piece < end; piece++) {
        if (!piece->partner && single)
            return nullptr;
        if (!piece->partner)
            single = piece;
    }
    return single;
}

/* When a nest is reordered, the work of PIECE moves to another of its levels. */
static void follow_the_work(struct group group, struct piece *piece)
{
    struct piece *partner = piece->partner, *heaviest = partner;

    if (!partner || piece->amount.weight < 2 * partner->amount.weight)
        return;
    for (struct piece *level = group.before; level < group.end; level++)
        if (level->side == partner->side && !level->partner && level->first <= partner->last &&
            partner->first <= level->last && level->amount.weight > heaviest->amount.weight)
            heaviest = level;
    partner->partner = nullptr;
    join(piece, heaviest);
}

static void pair_group(struct group group, enum hl_table_kind by)
{
    pair_alike(group, SAME_TEXT);
    pair_alike(group, SAME_PLACE);
    if (by != HL_BY_LOOP)
        return;
    for (struct piece *piece = group.before; piece < group.end; piece++)
        follow_the_work(group, piece);

    /* One loop went and one came: it was rewritten. */
    struct piece *gone = only_single(group.before, group.after);
    struct piece *new = only_single(group.after, group.end);
    if (gone && new)
        join(gone, new);
}

static void add_change(struct hl_diff *diff, const struct piece *piece)
{
    struct hl_change change = {};

    for (int i = 0; i < 2 && piece; i++, piece = piece->partner) {
        change.rows[piece->side] = piece->row;
        change.amounts[piece->side] = piece->amount;
    }
    HL_PUSH(diff->changes, change);
}

void hl_pair_rows(struct hl_diff *diff)
{
    struct hl_strings strings = {};
    struct pieces pieces = {};

    for (enum hl_side side = HL_BEFORE; side <= HL_AFTER; side++) {
        const char **keys =
            hl_diff_keys(diff->tables[side].model, diff->tables[!side].model, &strings);
        HL_EACH(row, diff->tables[side].rows)
            if (row->cost.of[diff->options.measure].hits)
                HL_PUSH(pieces, piece_of(diff, side, row, keys[row->function]));
        free(keys);
    }
    pool_equal_places(&pieces);

    for (size_t first = 0, end; first < pieces.count; first = end) {
        size_t after = first;
        for (end = first; end < pieces.count && !compare_groups(&pieces.at[first], &pieces.at[end]);
             end++)
            after += pieces.at[end].side == HL_BEFORE;
        pair_group((struct group){pieces.at + first, pieces.at + after, pieces.at + end},
                   diff->options.by);
    }
    HL_EACH(piece, pieces)
        if (piece->side == HL_BEFORE || !piece->partner)
            add_change(diff, piece);
    free(pieces.at);
    hl_strings_free(&strings);
}
