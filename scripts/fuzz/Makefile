# SPDX-License-Identifier: GPL-2.0
# Read after Makefile.perf, for its flags and libraries. The fuzzer is a perf
# that has been built, linked again with another main().

harness := $(filter-out %/subject.c,$(wildcard $(ROOT)/scripts/fuzz/*.c))
libfuzzer := $(shell $(CC) -print-file-name=libclang_rt.fuzzer_no_main-$$(uname -m).a)

.PHONY: fuzzer
fuzzer:
	$(QUIET_LINK)$(CC) $(CFLAGS) -O1 -fno-sanitize=fuzzer-no-link $(LDFLAGS) -Wl,--wrap=main \
		$(harness) $(PERF_IN) $(LIBS) $(libfuzzer) -lstdc++ -o $(OUTPUT)fuzzer
