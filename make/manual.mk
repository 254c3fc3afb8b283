# The manual page is the command's own help, between a head and a tail that are written by hand.
$(BUILD)/share/hotline.1: make/manual make/manual.awk docs/hotline.1.in $(BUILD)/bin/hotline
	@mkdir -p $(@D)
	make/manual $(BUILD)/bin/hotline docs/hotline.1.in > $@
