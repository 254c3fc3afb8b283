# The page of `hotline html`: its sources joined into one file, and that made into a C array.
PAGE := lib/views/page
PAGE_STYLES := $(sort $(wildcard $(PAGE)/style/*.css))
# The modules share one scope, in which only main.js may use the others while it loads.
PAGE_SCRIPTS := $(sort $(wildcard $(PAGE)/*/*.js)) $(PAGE)/main.js

$(BUILD)/page/page.html: $(PAGE)/page.html $(PAGE_STYLES) $(PAGE_SCRIPTS) make/page.awk
	@mkdir -p $(@D)
	awk -f make/page.awk $(PAGE_STYLES) $(PAGE_SCRIPTS) $< >$@

$(BUILD)/page/template.c: $(BUILD)/page/page.html
	od -An -v -to1 $< | sed -e "s/ \([0-7]*\)/'\\\\\1',/g" -e '$$a 0};' \
		-e '1i const char hl_page_template[] = {' >$@

$(BUILD)/page/template.o: $(BUILD)/page/template.c
	$(CC) $(CFLAGS) -c $< -o $@

$(BUILD)/command/libcommand.a: $(BUILD)/page/template.o
