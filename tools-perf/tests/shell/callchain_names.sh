#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The names in call graphs stay text

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

# Beyond any PID, so that this is the map file of no real process.
pid=$((0x1000000 + $$))
(set -C; printf '10000 10 callee\n10010 10 a\033[2Jb\n' >"/tmp/perf-$pid.map") || exit 2
trap 'rm -rf "$tmp" "/tmp/perf-$pid.map"' EXIT

synth <<-END
	machine fields=+callchain
	mmap pid=$pid start=0x10000 prot=rx
	sample ip=0x10000 addr=0x20000 src=0x10668800842 weight=9 chain=0x10011
END

expect "perf report" 'a?[2Jb' \
	"$(perf report -i "$data" --stdio --no-children 2>/dev/null | grep -ao 'a.\[2Jb')"
expect "perf c2c report" 'a?[2Jb' \
	"$(perf c2c report -i "$data" --stdio 2>/dev/null | grep -ao 'a.\[2Jb')"
exit $err
