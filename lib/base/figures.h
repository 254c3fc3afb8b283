/* Numbers as people read them. Results come by value, for use within one expression:
 *
 *     printf("%s of %s\n", hl_show_share(0.25).text, hl_show_seconds(3.3).text);
 */
#ifndef HL_BASE_FIGURES_H
#define HL_BASE_FIGURES_H

#include <stdint.h>

struct hl_figure {
    char text[48];
};

/* What does not fit is cut, so this is not for users' text. */
[[gnu::format(printf, 1, 2)]]
struct hl_figure hl_figure_of(const char *format, ...);

struct hl_figure hl_show_seconds(double seconds);  /* "40 ns", "12.5 ms", "3.30 s", "1,204 s" */
struct hl_figure hl_show_ns(uint64_t nanoseconds); /* likewise */
struct hl_figure hl_show_count(uint64_t count);    /* "6,543" */
struct hl_figure hl_show_bytes(uint64_t bytes);    /* "812 KB", "1.5 GB" */
struct hl_figure hl_show_share(double share);      /* "77.2%" for 0.772; "<0.1%" above zero */

/* "1 rank", "10,000 ranks", "2 processes". NOUN is short. */
struct hl_figure hl_show_counted(uint64_t count, const char *noun);

/* For a column of times up to LARGEST: all get one unit and as many decimals, so they line up. */
struct hl_figure hl_show_seconds_beside(double seconds, double largest);

#endif
