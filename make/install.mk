# Installing and packing. Only the flag files name PREFIX, so the installed folder can be moved.
DIST ?= hotline-$(VERSION).tar.gz
TO = $(DESTDIR)$(PREFIX)

# $(call install-flags,serial or mpi,PACKAGE) installs a flag file, and the same for pkg-config.
define install-flags
echo "-L$(PREFIX)/lib $$(cat $1.flag)" | install -Dm644 /dev/stdin "$(TO)/share/hotline/$1.flag"
sed -e 's/@NAME@/$2/' -e 's/@VERSION@/$(VERSION)/' -e "s|@FLAGS@|$$(cat $1.flag)|" \
	make/hotline.pc.in | install -Dm644 /dev/stdin "$(TO)/lib/pkgconfig/$2.pc"
endef

.PHONY: install dist
install: command $(INSTALLED_LIBRARIES) $(BUILD)/share/hotline.1
	install -Dm755 $(BUILD)/bin/hotline -t "$(TO)/bin"
	install -Dm644 $(INSTALLED_LIBRARIES) -t "$(TO)/lib"
	install -Dm644 include/* -t "$(TO)/include"
	install -Dm644 $(BUILD)/share/hotline.1 -t "$(TO)/share/man/man1"
	install -Dm644 cli/completion.bash "$(TO)/share/bash-completion/completions/hotline"
	$(call install-flags,serial,hotline)
	$(call install-flags,mpi,hotline-mpi)

dist:
	git archive --prefix=hotline-$(VERSION)/ -o "$(DIST)" HEAD
