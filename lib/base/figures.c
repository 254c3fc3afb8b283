#include "base/figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct hl_figure hl_figure_of(const char *format, ...)
{
    struct hl_figure result;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct hl_figure hl_show_count(uint64_t count)
{
    if (count < 1000)
        return hl_figure_of("%" PRIu64, count);
    return hl_figure_of("%s,%03" PRIu64, hl_show_count(count / 1000).text, count % 1000);
}

struct hl_figure hl_show_counted(uint64_t count, const char *noun)
{
    const char *plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";

    return hl_figure_of("%s %s%s", hl_show_count(count).text, noun, count == 1 ? "" : plural);
}

struct hl_figure hl_show_seconds_beside(double seconds, double largest)
{
    static const struct scale {
        double from, per_second, step;
        int decimals;
        const char *unit;
    } scales[] = {{1000, 1, 1, 0, "s"},   {100, 1, 0.1, 1, "s"},     {1, 1, 0.01, 2, "s"},
                  {0.1, 1e3, 1, 0, "ms"}, {1e-3, 1e3, 0.1, 1, "ms"}, {1e-6, 1e6, 0.1, 1, "us"},
                  {0, 1e9, 1, 0, "ns"}};
    const struct scale *scale = scales;

    while ((largest > 0 ? largest : 1) < scale->from)
        scale++;
    double amount = fabs(seconds) * scale->per_second;
    const char *sign = seconds < 0 ? "-" : "";
    if (amount > 0 && amount < scale->step / 2)
        return hl_figure_of("<%.*f %s", scale->decimals, scale->step, scale->unit);
    if (scale->decimals)
        return hl_figure_of("%s%.*f %s", sign, scale->decimals, amount, scale->unit);
    return hl_figure_of("%s%s %s", sign, hl_show_count((uint64_t)(amount + 0.5)).text, scale->unit);
}

struct hl_figure hl_show_seconds(double seconds)
{
    return hl_show_seconds_beside(seconds, fabs(seconds));
}

struct hl_figure hl_show_ns(uint64_t nanoseconds)
{
    return hl_show_seconds((double)nanoseconds / 1e9);
}

struct hl_figure hl_show_bytes(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    size_t unit = 0;

    for (; amount >= 1000; unit++)
        amount /= 1024;
    return hl_figure_of("%.*f %s", unit && amount < 9.95, amount, units[unit]);
}

struct hl_figure hl_show_share(double share)
{
    return share > 0 && share < 0.0005 ? hl_figure_of("<0.1%%")
                                       : hl_figure_of("%.1f%%", 100 * share);
}
