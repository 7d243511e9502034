# SPDX-License-Identifier: GPL-2.0
CFLAGS += -Wall -O2 $(KHDR_INCLUDES)

LOCAL_HDRS += $(wildcard *.h)
LOCAL_HDRS += ../../../../include/linux/perf_mem_rules.h

TEST_GEN_PROGS := $(patsubst %.c,%,$(wildcard *_test.c))

TEST_PROGS += report_test.sh

TEST_FILES += encodings

include ../lib.mk

$(OUTPUT)/hardware_test: LDLIBS += -pthread
