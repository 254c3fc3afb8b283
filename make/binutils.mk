# libopcodes has no stable interface, so the installed one is asked what it is like.
BINUTILS_COMPILE = $(CC) $(CPPFLAGS) -DPACKAGE -include dis-asm.h -x c

# From 2.39, init_disassemble_info takes a second printer, for styled text.
STYLED_DISASSEMBLER = $(shell echo 'enum disassembler_style style = dis_style_text;' | \
    $(BINUTILS_COMPILE) -fsyntax-only - 2>/dev/null && echo 1 || echo 0)

# Debian's libopcodes-2.40-system.so has a twin for all CPUs, libopcodes-2.40-multiarch.so.
# Only the linker knows which one LDFLAGS leads to, and the twin of another release would not fit.
MULTIARCH_OPCODES = $(subst -system,-multiarch,$(notdir $(realpath $(shell \
    $(CC) $(LDFLAGS) -shared -lopcodes -Wl,--trace -o /dev/null 2>&1 | grep -om1 '/[^ ()]*libopcodes[^ ()]*'))))

BINUTILS_CPPFLAGS = -DHL_STYLED_DISASSEMBLER=$(STYLED_DISASSEMBLER) \
    -DHL_MULTIARCH_OPCODES='"$(or $(MULTIARCH_OPCODES),none)"'

%/lib/symbols/disassembler.o: HL_CPPFLAGS += $(BINUTILS_CPPFLAGS)

# A static libbfd, as conda and Spack build it, needs these from 2.40 on. They are taken where they exist.
BFD_DEPENDENCIES = $(foreach library,-lsframe -lzstd,$(shell echo 'int main(void) { return 0; }' | \
    $(CC) $(LDFLAGS) -x c - $(library) -o /dev/null 2>/dev/null && echo $(library)))
