# Format, static analysis and types. `make lint FILES="lib/base/vector.c"` checks a part.
FILES ?= $(shell find .ci bench cli docs include lib make tests wrap -type f \
	-not -path '*/node_modules/*' -not -path '*/__pycache__/*' 2>/dev/null)
C_FILES = $(filter %.c %.h %.cpp,$(FILES))
SHELL_FILES = $(filter %.bats %.bash %.sh,$(FILES)) \
	$(shell awk '/^#!.*sh$$/ { print FILENAME } { nextfile }' $(FILES))
JS_FILES = $(filter %.js %.mjs,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
WEB_FILES = $(JS_FILES) $(filter lib/%.css lib/%.html,$(FILES))

ESLINT := tests/node_modules/.bin/eslint --config tests/eslint.config.mjs
PRETTIER := tests/node_modules/.bin/prettier --config tests/prettier.json --log-level warn
TSC := tests/node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --target es2025 \
	--lib es2025,dom

TIDY_FLAGS = $(HL_CPPFLAGS) $(BINUTILS_CPPFLAGS) -DHL_PRELOADED -DHL_PREFIX='""' -Itests/programs -fopenmp $(addprefix -isystem ,$(shell mpicc.openmpi --showme:incdirs)) \
	-isystem $(BUILD)/conda/itt/include -isystem $(BUILD)/openmp

AARCH64_FILES = $(filter lib/runtime/arch/aarch64%.c,$(FILES))
tidy = printf '%s\n' $1 | xargs -r -P$(shell nproc) -I@ \
	clang-tidy-22 --quiet @ -- -fno-caret-diagnostics $(TIDY_FLAGS) $2

# $(call check,COMMAND,FILES) does nothing when there are no files.
check = $(if $(strip $2),@echo '$(notdir $(firstword $1))'; $1 $2)

.PHONY: lint lint-format lint-tidy lint-shell lint-js lint-python typecheck format
lint: lint-format lint-tidy lint-shell lint-js lint-python

format:
	$(call check,clang-format-22 -i,$(C_FILES))
	$(call check,$(PRETTIER) --write,$(WEB_FILES))

lint-format:
	$(call check,clang-format-22 --dry-run -Werror,$(C_FILES))
	$(call check,$(PRETTIER) --check,$(WEB_FILES))

# Debian installs one omp.h at a time, and the tests use that of its default clang.
$(BUILD)/openmp/omp.h:
	mkdir -p $(@D) && cp "$$(clang -print-resource-dir)/include/omp.h" $@

lint-tidy: $(BUILD)/openmp/omp.h
	@echo clang-tidy
	@$(call tidy,$(filter-out $(AARCH64_FILES),$(filter %.c,$(FILES))),$(COMMAND_CFLAGS) -std=gnu23)
	@$(call tidy,$(filter %.cpp,$(FILES)),-std=gnu++23)
	@$(call tidy,$(AARCH64_FILES),--target=aarch64-linux-gnu)

# The two exceptions take every bats test for a subshell that loses its variables.
lint-shell:
	$(call check,shellcheck -x -P SCRIPTDIR -e SC2030 -e SC2031,$(sort $(SHELL_FILES)))

lint-js:
	$(call check,$(ESLINT),$(JS_FILES))

lint-python:
	$(call check,pyflakes3,$(PYTHON_FILES))

# The product under both compilers with warnings as errors, the page's JSDoc types, Python's types.
typecheck:
	@for cc in gcc clang-22; do echo "$$cc -Werror"; \
		$(MAKE) -s BUILD=$(BUILD)/werror-$$cc CC=$$cc CFLAGS='-O1 -Werror' all || exit; done
	$(call check,$(TSC),$(filter lib/%,$(JS_FILES)))
	$(call check,mypy --strict --cache-dir $(BUILD)/mypy,$(PYTHON_FILES))
