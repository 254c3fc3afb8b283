/* Tables, trees and names, on profiles whose every sample is known. */
#include "analysis/distribution.h"
#include "analysis/find.h"
#include "analysis/tree.h"
#include "capture.h"
#include "sketch.h"

static void start_rank(struct sketch *sketch, uint32_t rank)
{
    sketch_process(sketch, (struct hl_process_record){.rank = rank,
                                                      .ending = HL_ENDING_EXIT,
                                                      .user_ns = 1000 * HL_NS_PER_S});
}

static const char *name_of(const struct hl_model *model, hl_id function)
{
    return function == HL_NONE ? "" : model->functions.at[function].short_name;
}

static const struct hl_row *row_of(const struct hl_table *table, const char *name, uint32_t line)
{
    HL_EACH(row, table->rows)
        if (strcmp(name_of(table->model, row->function), name) == 0 && (!line || row->line == line))
            return row;
    return nullptr;
}

static void assert_hits(const struct hl_row *row, uint64_t self, uint64_t total)
{
    assert_non_null(row);
    assert_int_equal(row->cost.of[HL_SELF].hits, self);
    assert_int_equal(row->cost.of[HL_TOTAL].hits, total);
    assert_int_equal(row->cost.of[HL_TOTAL].weight, total * SKETCH_PERIOD_NS);
}

static void assert_spread(const struct hl_row *row, uint64_t min, uint64_t mean, uint64_t max,
                          hl_id max_rank)
{
    assert_int_equal(row->cost.spread.min, min * SKETCH_PERIOD_NS);
    assert_int_equal((uint64_t)row->cost.spread.mean, mean * SKETCH_PERIOD_NS);
    assert_int_equal(row->cost.spread.max, max * SKETCH_PERIOD_NS);
    assert_int_equal(row->cost.spread.max_rank, max_rank);
}

static int load_serial(void **state)
{
    struct sketch sketch = {};

    start_rank(&sketch, 0);
    sketch_sample(&sketch, "_start;main@a.c:1;even@a.c:10;odd@a.c:20;even@a.c:10;odd@a.c:21", 10);
    sketch_sample(&sketch, "_start;main@a.c:2;fib@a.c:30;fib@a.c:30;fib@a.c:31|add@b.h:5", 30);
    sketch_sample(&sketch, "_start;main@a.c:3|add@b.h:5", 5);
    sketch_blocked(&sketch, "_start;main@a.c:4;libc.so.6!fwrite;libc.so.6!write", 100);
    *state = sketch_load(&sketch, nullptr);
    return 0;
}

static int load_job(void **state)
{
    struct sketch sketch = {};

    for (uint32_t rank = 0; rank < 3; rank++) {
        start_rank(&sketch, rank);
        sketch_sample(&sketch, "main@a.c:1;solve@a.c:10;solve@a.c:11", rank == 1 ? 40 : 10);
        sketch_sample(&sketch,
                      "main@a.c:2;libmpi.so.40!PMPI_Barrier;libopen-pal.so.40!opal_progress", 4);
        if (rank == 2)
            sketch_sample(
                &sketch, "main@a.c:3;libmpi_mpifh.so.40!mpi_barrier_;libmpi.so.40!PMPI_Barrier", 6);
    }
    *state = sketch_load(&sketch, nullptr);
    return 0;
}

static int unload(void **state)
{
    hl_model_free(*state);
    return 0;
}

static void recursion_counts_once_and_inlined_functions_have_rows(void **state)
{
    struct hl_table table = hl_table_of(*state, (struct hl_table_options){.by = HL_BY_FUNCTION});

    assert_ptr_equal(row_of(&table, "add", 0), table.rows.at);
    assert_hits(row_of(&table, "add", 0), 35, 35);
    assert_hits(row_of(&table, "fib", 0), 0, 30);
    assert_hits(row_of(&table, "even", 0), 0, 10);
    assert_hits(row_of(&table, "odd", 0), 10, 10);
    assert_hits(row_of(&table, "main", 0), 0, 45);
    free(table.rows.at);

    table = hl_table_of(*state, (struct hl_table_options){.by = HL_BY_LINE});
    assert_hits(row_of(&table, "fib", 30), 0, 30);
    assert_hits(row_of(&table, "odd", 20), 0, 10);
    free(table.rows.at);
}

static void blocked_time_stays_apart(void **state)
{
    struct hl_table table = hl_table_of(*state, (struct hl_table_options){.by = HL_BY_FUNCTION});

    assert_hits(row_of(&table, "write", 0), 0, 0);
    assert_int_equal(row_of(&table, "write", 0)->cost.of[HL_BLOCKED_SELF].hits, 100);
    assert_int_equal(row_of(&table, "main", 0)->cost.of[HL_BLOCKED_TOTAL].hits, 100);
    free(table.rows.at);

    table = hl_table_of(*state, (struct hl_table_options){.by = HL_BY_CALL_SITE});
    assert_int_equal(table.rows.count, 1);
    assert_int_equal(row_of(&table, "fwrite", 4)->cost.of[HL_BLOCKED_SELF].hits, 100);
    free(table.rows.at);
}

static void callers_and_callees_go_by_line(void **state)
{
    struct hl_matches fib = hl_find_function(*state, "fib");
    struct hl_neighbours neighbours = hl_neighbours_of(*state, fib.at[0].function, false);

    assert_int_equal(neighbours.cost.of[HL_TOTAL].hits, 30);
    assert_hits(row_of(&neighbours.callers, "main", 2), 0, 30);
    assert_hits(row_of(&neighbours.callers, "fib", 30), 0, 30);
    assert_hits(row_of(&neighbours.callees, "add", 31), 30, 30);
    free(neighbours.callers.rows.at);
    free(neighbours.callees.rows.at);
    free(fib.at);
}

static void write_node(FILE *stream, const struct hl_tree *tree, hl_id id)
{
    for (; id != HL_NONE; id = tree->nodes.at[id].next_sibling) {
        const struct hl_tree_node *node = &tree->nodes.at[id];
        fprintf(stream, "(%s %d", name_of(tree->model, node->function),
                (int)node->cost.of[HL_TOTAL].hits);
        write_node(stream, tree, node->first_child);
        fputc(')', stream);
    }
}

static void assert_tree(const struct hl_model *model, struct hl_tree_options options,
                        const char *expected)
{
    struct hl_tree tree = hl_tree_of(model, options);
    struct capture capture;

    write_node(capture_start(&capture), &tree, tree.nodes.at[0].first_child);
    assert_captured(&capture, expected);
    free(tree.nodes.at);
}

static void trees_go_both_ways(void **state)
{
    assert_tree(*state, (struct hl_tree_options){},
                "(main 45(fib 30(add 30))(even 10(odd 10))(add 5)(fwrite 0(write 0)))");
    assert_tree(*state, (struct hl_tree_options){.bottom_up = true, .least_share = 0.3},
                "(add 35(fib 30(main 30))(main 5))(odd 10)(write 0(fwrite 0(main 0)))");
}

static void every_row_is_spread_over_the_ranks(void **state)
{
    struct hl_table table = hl_table_of(*state, (struct hl_table_options){.by = HL_BY_FUNCTION});

    assert_spread(row_of(&table, "solve", 0), 10, 20, 40, 1);
    assert_spread(row_of(&table, "main", 0), 0, 0, 0, 0);
    free(table.rows.at);

    table =
        hl_table_of(*state, (struct hl_table_options){.by = HL_BY_FUNCTION, .measure = HL_TOTAL});
    assert_spread(row_of(&table, "solve", 0), 10, 20, 40, 1);
    assert_spread(row_of(&table, "main", 0), 14, 26, 44, 1);
    free(table.rows.at);
}

static void mpi_time_goes_to_the_call_and_its_line(void **state)
{
    struct hl_table table =
        hl_table_of(*state, (struct hl_table_options){.by = HL_BY_CALL_SITE, .mpi_only = true});

    assert_int_equal(table.rows.count, 2);
    assert_spread(row_of(&table, "MPI_Barrier", 2), 4, 4, 4, 0);
    assert_spread(row_of(&table, "MPI_Barrier", 3), 0, 2, 6, 2);
    free(table.rows.at);

    table = hl_table_of(*state, (struct hl_table_options){.by = HL_BY_FUNCTION});
    assert_hits(row_of(&table, "MPI_Barrier", 0), 18, 18);
    assert_null(row_of(&table, "opal_progress", 0));
    free(table.rows.at);

    table = hl_table_of(*state, (struct hl_table_options){.by = HL_BY_FUNCTION, .internals = true});
    assert_hits(row_of(&table, "opal_progress", 0), 12, 12);
    free(table.rows.at);
}

static void only_a_rank_beyond_the_noise_is_an_outlier(void **)
{
    struct sketch sketch = {};

    for (uint32_t rank = 0; rank < 101; rank++) {
        start_rank(&sketch, rank);
        sketch_sample(&sketch, "main;solve", rank == 7 ? 200 : rank == 8 ? 120 : 100);
    }
    struct hl_model *model = sketch_load(&sketch, nullptr);
    struct hl_table table = hl_table_of(model, (struct hl_table_options){.by = HL_BY_RANK});
    struct hl_distribution work = hl_distribution_of(&table, HL_ACTIVITY_WORK);
    assert_int_equal(work.quartiles[HL_MEDIAN], 100 * SKETCH_PERIOD_NS);
    assert_int_equal(work.spread.max_rank, 7);
    assert_in_range(work.usual_high, 120 * SKETCH_PERIOD_NS, 199 * SKETCH_PERIOD_NS);
    free(table.rows.at);
    hl_model_free(model);
}

static void assert_finds(const struct hl_model *model, const char *text, const char *expected)
{
    struct hl_matches matches = hl_find_function(model, text);
    struct capture capture;

    capture_start(&capture);
    HL_EACH(match, matches) {
        char *name = hl_unique_name(model, match->function);
        struct hl_matches again = hl_find_function(model, name);
        assert_int_equal(again.count, 1);
        assert_int_equal(again.at[0].function, match->function);
        fprintf(capture.stream, "%s;", name);
        free(again.at);
        free(name);
    }
    assert_captured(&capture, expected);
    free(matches.at);
}

static void a_part_of_a_name_is_enough(void **)
{
    struct sketch sketch = {};

    start_rank(&sketch, 0);
    sketch_sample(&sketch, "main;md::Pair::compute;precompute", 5);
    sketch_sample(&sketch, "main;md::Bond::compute;helper@io.c:3", 4);
    sketch_sample(&sketch, "main;solve;solve_all;libx.so!helper@x.c:9", 3);
    sketch_sample(&sketch, "main;libmpi.so.40!PMPI_Send;libopen-pal.so.40!opal_progress", 2);
    struct hl_model *model = sketch_load(&sketch, nullptr);
    assert_finds(model, "solve", "solve;");
    assert_finds(model, "SOLVE_", "solve_all;");
    assert_finds(model, "compute", "Pair::compute;Bond::compute;");
    assert_finds(model, "pair", "Pair::compute;");
    assert_finds(model, "helper@libx.so", "helper@x.c;");
    assert_finds(model, "send", "MPI_Send;");
    assert_finds(model, "opal", "opal_progress;");
    assert_finds(model, "absent", "");
    hl_model_free(model);
}

#define ON(setup, test) cmocka_unit_test_setup_teardown(test, setup, unload)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON(load_serial, recursion_counts_once_and_inlined_functions_have_rows),
        ON(load_serial, blocked_time_stays_apart),
        ON(load_serial, callers_and_callees_go_by_line),
        ON(load_serial, trees_go_both_ways),
        ON(load_job, every_row_is_spread_over_the_ranks),
        ON(load_job, mpi_time_goes_to_the_call_and_its_line),
        cmocka_unit_test(only_a_rank_beyond_the_noise_is_an_outlier),
        cmocka_unit_test(a_part_of_a_name_is_enough),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
