# Programs to profile: the demo, and the four that check an install on a compute node.
MPICC ?= mpicc
SELFCHECKS := $(foreach kind,serial mpi,$(BUILD)/tests/test_pf_$(kind) $(BUILD)/tests/test_db_$(kind))
SELFCHECK_FLAGS = -O2 -g -D_GNU_SOURCE $< -o $@ $(LDFLAGS) -L$(BUILD)/lib

.PHONY: tests demo
tests: $(SELFCHECKS)

$(BUILD)/tests/%_serial: tests/selfcheck/%.c all
	@mkdir -p $(@D)
	$(CC) $(SELFCHECK_FLAGS) $$(cat serial.flag)

$(BUILD)/tests/%_mpi: tests/selfcheck/%.c all
	@mkdir -p $(@D)
	$(MPICC) -DWITH_MPI $(SELFCHECK_FLAGS) $$(cat mpi.flag)

demo:
	@make/provide build
	@echo "Building hotline" && $(MAKE) -s --no-print-directory all
	@rm -rf $(BUILD)/demo && mkdir $(BUILD)/demo
	$(CC) -O2 -g docs/example.c -o $(BUILD)/demo/example
	$(BUILD)/bin/hotline run -o $(BUILD)/demo/result $(BUILD)/demo/example
	$(BUILD)/bin/hotline report --by line $(BUILD)/demo/result
