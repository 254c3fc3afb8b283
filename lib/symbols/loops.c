/* One depth-first search, after Wei, Mao, Zou and Chen, "A New Algorithm for Identifying Loops in
 * Decompilation". It copes with loops that have several entries. */
#include "symbols/loops.h"

#include "base/vector.h"

#include <libiberty/libiberty.h>

struct visit {
    bool seen;
    hl_id depth; /* its place on the search's path, from 1; 0 if it is not on it */
    hl_id edges_taken;
};

struct search {
    struct hl_flow_node *nodes;
    size_t count;
    struct visit *visits;
    hl_ids path;
    hl_ids orphans;   /* what no branch and no earlier instruction leads to */
    hl_id table_jump; /* the function's only one, or HL_NONE */
};

static bool falls_through(const struct hl_flow_node *node)
{
    return node->flow != HL_FLOW_JUMP && node->flow != HL_FLOW_END;
}

/* Jump tables are not read. One jump can be taken to lead to all the orphans; among several, a
 * wrong guess would invent a loop. */
static void find_orphans(struct search *search)
{
    bool *is_target = XCNEWVEC(bool, search->count), reached = true;
    size_t table_jumps = 0;

    for (hl_id i = 0; i < search->count; i++) {
        if (search->nodes[i].target != HL_NONE)
            is_target[search->nodes[i].target] = true;
        if (search->nodes[i].by_table)
            search->table_jump = table_jumps++ ? HL_NONE : i;
    }
    for (hl_id i = 0; i < search->count; i++) {
        reached |= is_target[i];
        if (!reached && search->nodes[i].flow == HL_FLOW_PADDING)
            continue;
        if (!reached)
            HL_PUSH(search->orphans, i);
        reached = falls_through(&search->nodes[i]);
    }
    free(is_target);
}

/* The next edge out of the node FROM that the search has not taken, or HL_NONE. */
static hl_id take_edge(struct search *search, hl_id from)
{
    const struct hl_flow_node *node = &search->nodes[from];
    hl_id edge = search->visits[from].edges_taken++;

    if (from == search->table_jump)
        return edge < search->orphans.count ? search->orphans.at[edge] : HL_NONE;
    if (falls_through(node) && from + 1 < search->count && edge-- == 0)
        return from + 1;
    return edge == 0 ? node->target : HL_NONE;
}

/* Weaves HEAD into the chain of loops around NODE, which is in order of depth. */
static void put_in_loop(struct search *search, hl_id node, hl_id head)
{
    while (head != HL_NONE && node != head) {
        hl_id around = search->nodes[node].head;
        if (around == HL_NONE || search->visits[around].depth < search->visits[head].depth) {
            search->nodes[node].head = head;
            node = head;
            head = around;
        } else {
            node = around;
        }
    }
}

static void enter(struct search *search, hl_id node)
{
    HL_PUSH(search->path, node);
    search->visits[node] = (struct visit){.seen = true, .depth = search->path.count};
}

static void follow(struct search *search, hl_id from, hl_id to)
{
    if (!search->visits[to].seen) {
        enter(search, to);
        return;
    }
    if (search->visits[to].depth)
        search->nodes[to].is_head = true;
    while (to != HL_NONE && !search->visits[to].depth)
        to = search->nodes[to].head;
    put_in_loop(search, from, to);
}

static void search_from(struct search *search, hl_id root)
{
    if (!search->visits[root].seen)
        enter(search, root);
    while (search->path.count) {
        hl_id from = search->path.at[search->path.count - 1], to = take_edge(search, from);
        if (to != HL_NONE) {
            follow(search, from, to);
            continue;
        }
        search->visits[from].depth = 0;
        if (--search->path.count)
            put_in_loop(search, search->path.at[search->path.count - 1], search->nodes[from].head);
    }
}

void hl_find_loops(struct hl_flow_node *nodes, size_t count)
{
    struct search search = {.nodes = nodes,
                            .count = count,
                            .visits = XCNEWVEC(struct visit, count),
                            .table_jump = HL_NONE};

    for (size_t i = 0; i < count; i++) {
        nodes[i].is_head = false;
        nodes[i].head = HL_NONE;
    }
    find_orphans(&search);
    if (count)
        search_from(&search, 0);
    HL_EACH(orphan, search.orphans)
        search_from(&search, *orphan);
    free(search.visits);
    free(search.path.at);
    free(search.orphans.at);
}
