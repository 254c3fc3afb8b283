#include "settings/parse.h"

#include <string.h>

#define BILLION UINT64_C(1000000000)

struct unit {
    const char *name;
    uint64_t factor;
};

static bool is_space(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static char lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static const char *skip_spaces(const char *text)
{
    while (is_space(*text))
        text++;
    return text;
}

static const char *skip_separators(const char *text)
{
    while (is_space(*text) || *text == ',')
        text++;
    return text;
}

struct hl_word hl_word_of(const char *text)
{
    struct hl_word word = {.start = skip_spaces(text)};

    word.length = strlen(word.start);
    while (word.length && is_space(word.start[word.length - 1]))
        word.length--;
    return word;
}

bool hl_next_word(const char **text, struct hl_word *word)
{
    word->start = *text = skip_separators(*text);
    while (**text && **text != ',' && !is_space(**text))
        ++*text;
    word->length = (size_t)(*text - word->start);
    return word->length > 0;
}

bool hl_word_is(struct hl_word word, const char *lower_case)
{
    for (size_t i = 0; i < word.length; i++)
        if (lower(word.start[i]) != lower_case[i])
            return false;
    return !lower_case[word.length];
}

static unsigned digit_value(char letter)
{
    if (is_digit(letter))
        return (unsigned)(letter - '0');
    return lower(letter) >= 'a' ? (unsigned)(lower(letter) - 'a' + 10) : UINT32_MAX;
}

bool hl_take_number(const char **text, uint64_t *number)
{
    bool is_hex = (*text)[0] == '0' && lower((*text)[1]) == 'x';
    unsigned base = is_hex ? 16 : 10;
    const char *first = *text + (is_hex ? 2 : 0), *next = first;

    for (*number = 0; digit_value(*next) < base; next++)
        if (__builtin_mul_overflow(*number, base, number) ||
            __builtin_add_overflow(*number, digit_value(*next), number))
            return false;
    *text = next;
    return next > first;
}

bool hl_is_true(const char *text)
{
    if (!text)
        return false;
    struct hl_word word = hl_word_of(text);
    return !hl_word_is(word, "false") && !hl_word_is(word, "0") && !hl_word_is(word, "no") &&
           !hl_word_is(word, "off");
}

/* Reads a decimal fraction and one of UNITS, whose list ends in a NULL name. No floating point,
 * which would set flags that the program can see. */
static bool parse_quantity(const char *text, const struct unit *units, uint64_t *quantity)
{
    uint64_t whole = 0, billionths = 0;

    text = skip_spaces(text);
    if (!(*text == '.' && is_digit(text[1])) && !hl_take_number(&text, &whole))
        return false;
    if (*text == '.')
        for (uint64_t place = BILLION / 10; is_digit(*++text); place /= 10)
            billionths += place * (uint64_t)(*text - '0');
    while (units->name && !hl_word_is(hl_word_of(text), units->name))
        units++;
    uint64_t fraction =
        units->factor / BILLION * billionths + units->factor % BILLION * billionths / BILLION;
    return units->name && !__builtin_mul_overflow(whole, units->factor, quantity) &&
           !__builtin_add_overflow(*quantity, fraction, quantity);
}

const char *hl_parse_count(const char *text, uint64_t *count)
{
    static const struct unit units[] = {{"", 1},       {"hz", 1},      {"k", 1000},
                                        {"khz", 1000}, {"m", 1000000}, {NULL, 0}};

    return parse_quantity(text, units, count) && *count ? NULL : "it is not a number above 0";
}

static bool parse_clock(const char *text, uint64_t *nanoseconds)
{
    uint64_t seconds = 0, part;

    text = skip_spaces(text);
    for (int parts = 0; parts < 3 && hl_take_number(&text, &part) && part < UINT32_MAX; parts++) {
        seconds = seconds * 60 + part;
        if (*text != ':')
            return !*skip_spaces(text) && !__builtin_mul_overflow(seconds, BILLION, nanoseconds);
        text++;
    }
    return false;
}

const char *hl_parse_duration(const char *text, uint64_t *nanoseconds)
{
    static const struct unit units[] = {
        {"", BILLION},       {"s", BILLION},        {"sec", BILLION},      {"ms", 1000000},
        {"m", 60 * BILLION}, {"min", 60 * BILLION}, {"h", 3600 * BILLION}, {NULL, 0}};

    if (parse_quantity(text, units, nanoseconds) || parse_clock(text, nanoseconds))
        return NULL;
    return "it is not a time such as 1.5, 200ms, 5m or 1:30:00";
}

static const char *take_range(const char **list, uint64_t *first, uint64_t *last)
{
    static const char not_a_list[] = "it is neither ALL nor a list of ranks such as 0,3,8-11";

    if (!hl_take_number(list, first))
        return not_a_list;
    *last = *first;
    *list = skip_spaces(*list);
    if (**list == '-') {
        *list = skip_spaces(*list + 1);
        if (!hl_take_number(list, last))
            return not_a_list;
    }
    *list = skip_separators(*list);
    if (*last > INT32_MAX)
        return "a rank is too large";
    return *first > *last ? "a range runs backwards" : NULL;
}

const char *hl_check_ranks(const char *list)
{
    const char *cause;
    uint64_t first, last;

    if (hl_word_is(hl_word_of(list), "all"))
        return NULL;
    list = skip_separators(list);
    do
        cause = take_range(&list, &first, &last);
    while (!cause && *list);
    return cause;
}

bool hl_ranks_contain(const char *list, uint32_t rank)
{
    uint64_t first, last;

    if (hl_word_is(hl_word_of(list), "all"))
        return true;
    for (list = skip_separators(list); !take_range(&list, &first, &last);)
        if (rank >= first && rank <= last)
            return true;
    return false;
}

const char *hl_variable(char *const *environment, const char *name)
{
    size_t length = strlen(name);

    for (; environment && *environment; environment++)
        if (!strncmp(*environment, name, length) && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}
