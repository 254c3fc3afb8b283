# The hotline command. Its libraries go through an archive, which the unit tests link too.
COMMAND_LIBRARY_SOURCES := $(shell find lib -name '*.c' -not -path 'lib/runtime/*')
CLI_SOURCES := $(wildcard cli/*.c)
COMMAND_LIBS = -lopcodes -lbfd $(BFD_DEPENDENCIES) -Wl,--wrap=objalloc_free -liberty -ldw -lelf -ljansson -ldeflate -llzma -lz -lm -ldl -pthread

COMMAND_CFLAGS = -std=c23 --embed-dir=$(BUILD)

$(BUILD)/command/%.o: %.c | command-compiler
	@mkdir -p $(@D)
	$(CC) $(HL_CPPFLAGS) $(CPPFLAGS) $(HL_CFLAGS) $(COMMAND_CFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/command/libcommand.a: $(COMMAND_LIBRARY_SOURCES:%.c=$(BUILD)/command/%.o)
	rm -f $@ && $(AR) rcs $@ $^

# The whole archive, or a name defined twice would silently get its first definition.
$(BUILD)/bin/hotline: $(CLI_SOURCES:%.c=$(BUILD)/command/%.o) $(BUILD)/command/libcommand.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--whole-archive $^ -Wl,--no-whole-archive,--as-needed $(COMMAND_LIBS) -o $@

.PHONY: command command-compiler
command-compiler:
	@printf '#if __GNUC__ < 16 && __clang_major__ < 22\n#error\n#endif\n' | $(CC) -E - >/dev/null 2>&1 || \
		{ echo "The hotline command needs GCC 16 or Clang 22, which CC=$(CC) is not. 'make runtime' takes older ones." >&2; exit 1; }

command: $(BUILD)/bin/hotline
