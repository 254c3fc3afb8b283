#include "views/report.h"
#include "cli/table_options.h"
#include "cli/view.h"
#include "views/summary.h"

#define KINDS "function|line|loop|module|thread|rank|region|mpi|wait"
enum { BY_MPI = HL_BY_REGION + 1, BY_WAIT, NOT_GIVEN = -1 };

#define ORDERS "self|total|blocked|name"
enum { SORT_SELF, SORT_TOTAL, SORT_BLOCKED, SORT_NAME };

static void choose_table(struct hl_report_options *report, int by, int sort)
{
    if (sort == NOT_GIVEN)
        sort = by == HL_BY_RANK ? SORT_NAME : by == HL_BY_REGION ? SORT_TOTAL : SORT_SELF;
    report->table.by = by >= BY_MPI ? HL_BY_CALL_SITE : by;
    report->table.mpi_only = by == BY_MPI;
    report->table.measure = sort == SORT_TOTAL     ? HL_TOTAL
                            : sort == SORT_BLOCKED ? HL_BLOCKED_SELF
                                                   : HL_SELF;
    report->by_name = sort == SORT_NAME;
}

int hl_command_report(int argc, char **argv)
{
    struct hl_view view = {};
    struct hl_report_options report = {.limit = HL_USUAL_LIMIT};
    int by = NOT_GIVEN, sort = NOT_GIVEN;
    const struct hl_option options[] = {
        {"by", 'b', KINDS,
         "a table in place of the summary; mpi is by call and calling line, and wait adds OpenMP, "
         "locks and blocked time to that",
         hl_take_choice, &by},
        {"sort", 's', ORDERS, "the order of the rows (default: self)", hl_take_choice, &sort},
        HL_LIMIT_OPTION(&report.limit),
        HL_FORMAT_OPTION(&report.format),
        HL_FULL_NAMES_OPTION(&report.full_names),
        HL_INTERNALS_OPTION(&report.table.internals),
        {},
    };
    const struct hl_usage usage = {
        .operands = "[PATH]...",
        .description =
            "Prints the summary of a run, or a table of where its time went. " HL_PATH_HELP "\n"
            "Self time was spent in the row's own code; total time includes what that calls. "
            "Both are summed over ranks. Beside them stand the minimum, mean and maximum "
            "for one rank, and the rank that has the maximum.",
        .options = options,
        .shared = hl_view_options(&view, HL_VIEW_ALL),
    };
    struct hl_operands paths = hl_parse_options(argc, argv, &usage);

    /* These make no sense for the summary, so they ask for the usual table. */
    if (by == NOT_GIVEN && (sort != NOT_GIVEN || report.limit != HL_USUAL_LIMIT ||
                            report.format == HL_AS_CSV || report.table.internals))
        by = HL_BY_FUNCTION;
    view.quiet = by == NOT_GIVEN && report.format == HL_AS_TEXT;
    struct hl_model *model = hl_view_load(&view, paths, HL_LOAD_NAMES);
    if (by != NOT_GIVEN) {
        choose_table(&report, by, sort);
        hl_print_report(hl_view_open(&view), model, &report);
    } else if (report.format == HL_AS_JSON) {
        hl_print_summary_json(hl_view_open(&view), model, report.full_names);
    } else {
        hl_print_summary(hl_view_open(&view), model, report.full_names);
    }
    return hl_view_finish(&view);
}
