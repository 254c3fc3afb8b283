# `make` builds everything into build/. docs/install.md and docs/testing.md have the other targets.
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g

# Some shells leave the tilde in PREFIX=~/x, and the flag files need an absolute path.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
override PREFIX := $(if $(filter-out /%,$(firstword $(PREFIX))),$(CURDIR)/)$(PREFIX)

HL_CPPFLAGS := -D_GNU_SOURCE -Ilib -Iinclude -I. -DHL_VERSION='"$(VERSION)"'
HL_CFLAGS := -Wall -Wextra

.PHONY: all clean
.DELETE_ON_ERROR:
all: runtime command

include make/runtime.mk make/command.mk
include $(filter-out make/runtime.mk make/command.mk,$(wildcard make/*.mk))

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name conda -prune -o -name '*.d' -print 2>/dev/null)
