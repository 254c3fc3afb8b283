# The in-process libraries. wrap/wrap.h describes the three kinds of build.
ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

RUNTIME_SOURCES := $(shell find lib/runtime -name '*.c' -not -path 'lib/runtime/arch/*' -not -name prefix.c) \
	$(wildcard lib/runtime/arch/$(ARCH)*.c lib/settings/*.c) lib/base/buffer.c
RUNTIME_CORE := $(RUNTIME_SOURCES:%.c=$(BUILD)/runtime/%.o)
RUNTIME_OBJECTS := $(RUNTIME_CORE) $(BUILD)/runtime/prefix.o
wrappers = $(patsubst wrap/%.c,$(BUILD)/runtime/$(1)/%.o,$(filter-out $(2),$(wildcard wrap/*.c)))

# Whatever the packager's flags: no lazy binding or fortified calls in a handler, and unwind tables,
# as exceptions and cancellation pass through the wrappers.
# It keeps to C11, as it is also built by cross compilers and on the oldest system that it runs on.
RUNTIME_CFLAGS := -std=c11 -fPIC -fno-plt -fvisibility=hidden -fasynchronous-unwind-tables -fno-lto -U_FORTIFY_SOURCE
COMPILE_RUNTIME = mkdir -p $(@D) && $(CC) $(HL_CPPFLAGS) $(CPPFLAGS) $(HL_CFLAGS) $(CFLAGS) $(RUNTIME_CFLAGS) -MMD -MP -c $< -o $@

# Parts of libc, which had files of their own before glibc 2.34.
LIBC_PARTS := -lpthread -ldl -lrt

$(BUILD)/runtime/%.o: %.c
	$(COMPILE_RUNTIME)
$(BUILD)/runtime/preloaded/%.o: wrap/%.c
	$(COMPILE_RUNTIME) -DHL_PRELOADED
$(BUILD)/runtime/linked/%.o: wrap/%.c
	$(COMPILE_RUNTIME) -DHL_LINKED
$(BUILD)/runtime/static/%.o: wrap/%.c
	$(COMPILE_RUNTIME) -DHL_STATIC

# A program that is linked with the runtime finds the command under the prefix that is built in. So the
# libraries are made twice: into build/lib for the build folder, and into build/installed for PREFIX.
$(BUILD)/runtime/prefix.o: lib/runtime/output/prefix.c
	$(COMPILE_RUNTIME) -DHL_PREFIX='"$(abspath $(BUILD))"'
$(BUILD)/runtime/installed_prefix.o: lib/runtime/output/prefix.c $(BUILD)/runtime/PREFIX
	$(COMPILE_RUNTIME) -DHL_PREFIX='"$(PREFIX)"'
$(BUILD)/runtime/PREFIX: ALWAYS
	@mkdir -p $(@D) && { echo '$(PREFIX)' | cmp -s - $@ || echo '$(PREFIX)' >$@; }

LIBRARY_NAMES := libhotline.so libhotline-wrap.so libhotline-wrap.a libhotline-linked.a libhotline-mpi.a
LIBRARIES := $(LIBRARY_NAMES:%=$(BUILD)/lib/%)
INSTALLED_LIBRARIES := $(LIBRARY_NAMES:%=$(BUILD)/installed/%)
both = $(BUILD)/lib/$(1) $(BUILD)/installed/$(1)

$(LIBRARIES): $(RUNTIME_OBJECTS)
$(INSTALLED_LIBRARIES): $(RUNTIME_CORE) $(BUILD)/runtime/installed_prefix.o

$(call both,libhotline.so): $(call wrappers,preloaded)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,now,-z,initfirst,-z,nodelete,-z,defs,-soname,$(@F) $^ -Wl,--as-needed $(LIBC_PARTS) -o $@

# Each archive holds one object, with our own names made local so that none can clash with the program's.
$(call both,libhotline-wrap.a): $(call wrappers,static,wrap/mpi.c)
$(call both,libhotline-linked.a): $(call wrappers,linked,wrap/mpi.c)
$(call both,libhotline-mpi.a): $(call wrappers,linked)
$(filter %.a,$(LIBRARIES) $(INSTALLED_LIBRARIES)):
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $^ -o $(@:.a=.o)
	$(OBJCOPY) --localize-hidden $(@:.a=.o)
	rm -f $@ && $(AR) rcs $@ $(@:.a=.o) && rm $(@:.a=.o)

# -lhotline-wrap takes this linker script, unless -static makes it take the archive of that name.
$(call both,libhotline-wrap.so):
	@mkdir -p $(@D)
	echo 'INPUT(-lhotline-linked)' >$@

# The flag files are checked in; `make flags` renews them after a change to the list.
wrap_options = $(shell echo 'main HL_INTERPOSED(X) $(1)' | $(CC) -E -P -include wrap/interposed.h '-DX(name)=name' - | \
	sed -E '/^ *$$/d; s/ +$$//; s/ +/,--wrap=/g; s/^/-Wl,--wrap=/')
FLAG_FOLDER ?= .

.PHONY: runtime flags ALWAYS
runtime: $(LIBRARIES)
flags:
	@echo '$(call wrap_options) -Wl,--eh-frame-hdr -lhotline-wrap $(LIBC_PARTS)' >$(FLAG_FOLDER)/serial.flag
	@echo '$(call wrap_options,HL_WRAPPED_MPI(X)) -lhotline-mpi $(LIBC_PARTS)' >$(FLAG_FOLDER)/mpi.flag
