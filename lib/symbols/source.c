#include "symbols/source.h"

#include "base/clock.h"
#include "symbols/paths.h"

#include <libiberty/libiberty.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { LARGEST_SOURCE = 256 << 20, LONGEST_SAVED_LINE = 500 };

/* The clocks of a file server and a build host differ a little. */
static constexpr uint64_t CLOCK_SLACK_NS = HL_NS_PER_S / 2;

struct version {
    char *text; /* nullptr if there is no such file */
    size_t size;
    uint32_t crc;
    uint64_t modified_unix_ns;
};

static struct version read_version(const char *path)
{
    struct stat status;
    struct version version = {};
    int file = hl_open_regular(path, &status);

    if (file < 0)
        return version;
    if (status.st_size <= LARGEST_SOURCE) {
        version.text = xmalloc(status.st_size + 1);
        ssize_t size = read(file, version.text, status.st_size);
        version.size = HL_MAX(size, 0);
        version.text[version.size] = '\0';
        version.crc = crc32(0, (const Bytef *)version.text, version.size);
        version.modified_unix_ns = hl_timespec_ns(status.st_mtim);
    }
    close(file);
    return version;
}

static void take_lines(struct hl_source *source, struct version version)
{
    source->text = version.text;
    source->size = version.size;
    source->crc = version.crc;
    for (char *line = version.text, *end = line + version.size; line < end;) {
        char *stop = memchr(line, '\n', end - line);
        stop = stop ? stop : end;
        *stop = '\0';
        if (stop > line && stop[-1] == '\r')
            stop[-1] = '\0';
        HL_PUSH(source->lines, line);
        line = stop + 1;
    }
}

/* With a saved checksum, any candidate that has it will do; without, the first that exists. */
static void examine(const struct hl_symbols *symbols, struct hl_source *source)
{
    const struct hl_symbol_options *options = &symbols->resolver->options;
    uint64_t built_unix_ns = symbols->identity.modified_unix_ns;
    struct hl_strings candidates = {};

    hl_add_moved_paths(&candidates, options->source_dirs, options->source_dir_count, source->file);
    hl_add_mapped_paths(&candidates, options, source->file);
    source->state = source->saved ? HL_SOURCE_SAVED : HL_SOURCE_MISSING;
    HL_EACH(path, candidates.texts) {
        struct version version = read_version(*path);
        if (!version.text)
            continue;
        if (source->saved && (version.size != source->size || version.crc != source->crc)) {
            source->state = HL_SOURCE_CHANGED;
            free(version.text);
            continue;
        }
        if (!source->saved)
            source->suspect =
                built_unix_ns && version.modified_unix_ns > built_unix_ns + CLOCK_SLACK_NS;
        source->state = HL_SOURCE_CURRENT;
        take_lines(source, version);
        break;
    }
    if (source->suspect)
        source->state = HL_SOURCE_SUSPECT;
    hl_strings_free(&candidates);
}

static struct hl_source *examined_source(struct hl_symbols *symbols, const char *file)
{
    struct hl_source *source = hl_store_source(symbols, file);

    if (!source->examined)
        examine(symbols, source);
    source->examined = true;
    return source;
}

enum hl_source_state hl_symbols_source_state(struct hl_symbols *symbols, const char *file)
{
    return file ? examined_source(symbols, file)->state : HL_SOURCE_MISSING;
}

const char *hl_symbols_source_line(struct hl_symbols *symbols, const char *file, unsigned line)
{
    if (!file || !line)
        return nullptr;
    const struct hl_source *source = examined_source(symbols, file);
    return line <= source->lines.count ? source->lines.at[line - 1]
                                       : hl_store_find_line(source, line);
}

void hl_save_source(struct hl_symbols *symbols, const char *file, unsigned line, unsigned context)
{
    if (!file || !line)
        return;
    struct hl_source *source = examined_source(symbols, file);
    size_t last = HL_MIN((size_t)line + context, source->lines.count);

    for (size_t number = line > context ? line - context : 1; number <= last; number++) {
        if (hl_store_find_line(source, number))
            continue;
        char *text = xstrndup(source->lines.at[number - 1], LONGEST_SAVED_LINE);
        hl_store_source_line(symbols, source, number, text);
        source->saved = true;
        free(text);
    }
}
