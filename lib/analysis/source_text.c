#include "analysis/source_text.h"

#include <string.h>

const char *hl_trusted_source(const struct hl_model *model, hl_id module, const char *file,
                              uint32_t line)
{
    struct hl_symbols *symbols = model->modules.at[module].symbols;
    const char *text = hl_symbols_source_line(symbols, file, line);

    if (!text || hl_symbols_source_state(symbols, file) == HL_SOURCE_SUSPECT)
        return "";
    return text + strspn(text, " \t");
}
