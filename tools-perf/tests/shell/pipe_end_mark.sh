#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The end of the features in a pipe from an older perf

# Little-endian: the header of a pipe, and an empty PERF_RECORD_HEADER_FEATURE.
# perf 6.12 ends with number 32, which is now HEADER_CPU_DOMAIN_INFO.
old_pipe() {
	printf 'PERFILE2\x10\0\0\0\0\0\0\0'
	printf '\x50\0\0\0\0\0\x10\0\x20\0\0\0\0\0\0\0'
}

if ! output=$(old_pipe | perf script -i - 2>&1) || [ -n "${output}" ]; then
	echo "${output} [Failed]"
	exit 1
fi
