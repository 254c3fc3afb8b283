#include "symbols/disassembler.h"

#include "base/vector.h"

#define PACKAGE "hotline" /* bfd.h insists on one */
#include <dis-asm.h>
#include <dlfcn.h>
#include <elf.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

struct decoder {
    unsigned machine;
    enum bfd_architecture architecture;
    unsigned long variant;
    bool tried;
    disassembler_ftype decode; /* nullptr if there is none */
    struct disassemble_info info;
};

static struct decoder decoders[] = {
    {.machine = EM_X86_64, .architecture = bfd_arch_i386, .variant = bfd_mach_x86_64},
    {.machine = EM_AARCH64, .architecture = bfd_arch_aarch64, .variant = bfd_mach_aarch64},
};

static int append(struct hl_decoded *decoded, const char *format, va_list arguments)
{
    size_t length = strlen(decoded->text);

    /* Nearly all pieces come in this form, and printf would double the time. */
    if (strcmp(format, "%.*s") == 0) {
        size_t most = va_arg(arguments, int);
        strncat(decoded->text + length, va_arg(arguments, const char *),
                HL_MIN(most, sizeof decoded->text - length - 1));
        return (int)most;
    }
    return vsnprintf(decoded->text + length, sizeof decoded->text - length, format, arguments);
}

static int print(void *decoded, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = append(decoded, format, arguments);
    va_end(arguments);
    return length;
}

#if HL_STYLED_DISASSEMBLER
static int print_styled(void *decoded, enum disassembler_style, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = append(decoded, format, arguments);
    va_end(arguments);
    return length;
}
#define PRINTERS print, print_styled
#else
#define PRINTERS print
#endif

static void print_address(bfd_vma address, struct disassemble_info *info)
{
    struct hl_decoded *decoded = info->stream;

    decoded->mentioned = address;
    print(decoded, "0x%" PRIx64, (uint64_t)address);
}

/* The library for all CPUs takes several times as long to load, so only foreign code pays for it.
 * It is of the release that we were built with, whose structures we know. */
static void set_up(struct decoder *decoder)
{
    typeof(disassembler) *choose = disassembler;
    typeof(disassemble_init_for_target) *initialise = disassemble_init_for_target;

    decoder->tried = true;
    if (!choose(decoder->architecture, false, decoder->variant, nullptr)) {
        void *library = dlopen(HL_MULTIARCH_OPCODES, RTLD_LAZY | RTLD_LOCAL);
        if (!library || !(choose = dlsym(library, "disassembler")) ||
            !(initialise = dlsym(library, "disassemble_init_for_target")))
            return;
    }
    decoder->decode = choose(decoder->architecture, false, decoder->variant, nullptr);
    init_disassemble_info(&decoder->info, nullptr, PRINTERS);
    decoder->info.arch = decoder->architecture;
    decoder->info.mach = decoder->variant;
    decoder->info.endian = decoder->info.endian_code = BFD_ENDIAN_LITTLE;
    decoder->info.print_address_func = print_address;
    initialise(&decoder->info);
}

static struct decoder *decoder_of(unsigned machine)
{
    for (struct decoder *decoder = decoders; decoder < decoders + HL_COUNT_OF(decoders); decoder++)
        if (decoder->machine == machine) {
            if (!decoder->tried)
                set_up(decoder);
            return decoder;
        }
    return nullptr;
}

bool hl_can_disassemble(unsigned machine, struct hl_error *error)
{
    const struct decoder *decoder = decoder_of(machine);

    if (!decoder)
        return hl_fail(error, "cannot disassemble the code of ELF machine %u", machine);
    if (!decoder->decode)
        return hl_fail(error, "no disassembler for %s code here; install binutils-multiarch",
                       hl_cpu_of(machine)->name);
    return true;
}

/* Takes the mnemonic from the text, and returns the operands. */
static const char *split(const struct hl_cpu *cpu, struct hl_decoded *decoded)
{
    const char *at = decoded->text;

    do {
        size_t length = strcspn(at, " \t");
        *(char *)mempcpy(decoded->mnemonic, at, HL_MIN(length, sizeof decoded->mnemonic - 1)) =
            '\0';
        at += length + strspn(at + length, " \t");
    } while (*at && cpu->is_prefix(decoded->mnemonic));
    return at;
}

/* Lines the operands up with spaces, where aarch64's disassembler uses tabs. */
static void expand_tabs(char *text, size_t size)
{
    for (char *tab; (tab = strchr(text, '\t'));) {
        size_t spaces = HL_MAX(8 - (tab - text), 1), rest = strlen(tab + 1) + 1;
        spaces = HL_MIN(spaces, size - (tab - text) - rest);
        memmove(tab + spaces, tab + 1, rest);
        memset(tab, ' ', spaces);
    }
    for (size_t length = strlen(text); length && text[length - 1] == ' ';)
        text[--length] = '\0';
}

void hl_disassemble(unsigned machine, struct hl_text code, uint64_t address,
                    struct hl_decoded *decoded)
{
    const struct hl_cpu *cpu = hl_cpu_of(machine);
    struct decoder *decoder = decoder_of(machine);

    *decoded = (struct hl_decoded){};
    decoder->info.stream = decoded;
    decoder->info.buffer = (bfd_byte *)code.bytes;
    decoder->info.buffer_vma = code.address;
    decoder->info.buffer_length = code.size;
    int size = decoder->decode(address, &decoder->info);
    if (size <= 0)
        *decoded = (struct hl_decoded){.text = "(bad)"};
    decoded->size = HL_MAX(size, 1);
    expand_tabs(decoded->text, sizeof decoded->text);

    const char *operands = split(cpu, decoded);
    decoded->flow = cpu->flow(decoded->mnemonic);
    decoded->arithmetic = cpu->arithmetic(decoded->mnemonic, operands);
    decoded->direct = decoded->mentioned && operands[0] != '*' &&
                      (decoded->flow == HL_FLOW_CALL || decoded->flow == HL_FLOW_BRANCH ||
                       decoded->flow == HL_FLOW_JUMP);
}
