# The page of `hotline html`: its sources joined into one file, which the command embeds.
PAGE := lib/views/page
PAGE_STYLES := $(sort $(wildcard $(PAGE)/style/*.css))
# The modules share one scope, in which only main.js may use the others while it loads.
PAGE_SCRIPTS := $(sort $(wildcard $(PAGE)/*/*.js)) $(PAGE)/main.js

$(BUILD)/page/page.html: $(PAGE)/page.html $(PAGE_STYLES) $(PAGE_SCRIPTS) make/page.awk
	@mkdir -p $(@D)
	awk -f make/page.awk $(PAGE_STYLES) $(PAGE_SCRIPTS) $< >$@

$(BUILD)/command/lib/views/html/html.o lint-tidy: $(BUILD)/page/page.html
