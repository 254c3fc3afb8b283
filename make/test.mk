# The test suite. `make check TESTS="tests/unit/vector_test.c tests/e2e/run.bats"` runs a part.
TESTS ?= tests/hosts/check.py $(wildcard tests/*/*.bats tests/unit/*_test.c)
SCRIPTS = $(filter-out %.c,$(TESTS))
UNIT_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(TESTS)))
UNIT_HELPERS := $(filter-out %_test.c,$(wildcard tests/unit/*.c))

# From archives, each test takes only the objects that it needs.
TEST_ARCHIVES := $(BUILD)/tests/libhelpers.a $(BUILD)/command/libcommand.a $(BUILD)/tests/libruntime.a

$(BUILD)/tests/libhelpers.a: $(UNIT_HELPERS:%.c=$(BUILD)/command/%.o)
$(BUILD)/tests/libruntime.a: $(RUNTIME_OBJECTS)
$(BUILD)/tests/%.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/command/%.o $(TEST_ARCHIVES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -Wl,--as-needed -lcmocka $(COMMAND_LIBS) -o $@

.PHONY: test check soak
test:
	@make/provide build test
	@$(MAKE) --no-print-directory check

check: $(UNIT_PROGRAMS) $(if $(SCRIPTS),all)
	@HOTLINE_TEST_BUILD=$(abspath $(BUILD)) tests/run $(SCRIPTS) $(UNIT_PROGRAMS)

SOAK_SECONDS ?= 600
soak: all
	HOTLINE_TEST_BUILD=$(abspath $(BUILD)) SOAK_SECONDS=$(SOAK_SECONDS) \
		bats --show-output-of-passing-tests tests/soak/soak.bats

# Fuzzing, in a build of its own. tests/fuzz/NAME_seeds.sh, if there is one, fills the first corpus.
FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_PROGRAMS = $(FUZZERS:%=$(BUILD)/tests/fuzz/%_fuzz)
FUZZ_SECONDS ?= 60
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

$(FUZZ_PROGRAMS): $(BUILD)/%: $(BUILD)/command/%.o $(TEST_ARCHIVES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ -Wl,--as-needed -lcmocka $(COMMAND_LIBS) -o $@

.PHONY: fuzz fuzzers
fuzzers: $(FUZZ_PROGRAMS)
fuzz: all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang-22 CFLAGS='$(FUZZ_CFLAGS)' fuzzers
	@HOTLINE_TEST_BUILD=$(abspath $(BUILD)) tests/fuzz/run $(FUZZ_SECONDS) $(FUZZERS)

.PHONY: bench
bench: all
	@make/provide build bench
	@HOTLINE_TEST_BUILD=$(abspath $(BUILD)) bench/run.py $(CASES)
