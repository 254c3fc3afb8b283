#include "base/figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 1, 2))) static struct hl_figure figure(const char *format, ...)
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
        return figure("%" PRIu64, count);
    return figure("%s,%03" PRIu64, hl_show_count(count / 1000).text, count % 1000);
}

struct hl_figure hl_show_counted(uint64_t count, const char *noun)
{
    const char *plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";

    return figure("%s %s%s", hl_show_count(count).text, noun, count == 1 ? "" : plural);
}

struct hl_figure hl_show_seconds_beside(double seconds, double largest)
{
    if (largest >= 1000)
        return figure("%s%s s", seconds <= -0.5 ? "-" : "",
                      hl_show_count((uint64_t)llround(fabs(seconds))).text);
    if (largest >= 100)
        return figure("%.1f s", seconds);
    if (largest >= 1 || largest <= 0)
        return figure("%.2f s", seconds);
    if (largest >= 0.1)
        return figure("%.0f ms", seconds * 1e3);
    if (largest >= 1e-3)
        return figure("%.1f ms", seconds * 1e3);
    if (largest >= 1e-6)
        return figure("%.1f us", seconds * 1e6);
    return figure("%.0f ns", seconds * 1e9);
}

struct hl_figure hl_show_seconds(double seconds)
{
    return hl_show_seconds_beside(seconds, fabs(seconds));
}

struct hl_figure hl_show_bytes(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    size_t unit = 0;

    for (; amount >= 1000; unit++)
        amount /= 1024;
    return figure("%.*f %s", unit && amount < 10, amount, units[unit]);
}

struct hl_figure hl_show_share(double share)
{
    return share > 0 && share < 0.0005 ? figure("<0.1%%") : figure("%.1f%%", 100 * share);
}
