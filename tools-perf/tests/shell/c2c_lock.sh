#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c report takes a lock as one part
# sanitize

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

if ! perf check feature -q dwarf || ! cc -g -x c -o "$tmp/program" - <<-END
	#include <pthread.h>
	struct { pthread_mutex_t mutex; long other; } __attribute__((aligned(64))) guarded;
	int main(void) { return 0; }
END
then
	echo "Skip: needs libdw and a C compiler"
	exit 2
fi

# summary OFFSET: one thread writes the lock's first word, and another reads OFFSET.
summary() {
	{
		echo "machine cpus=2"
		echo "binary file=$tmp/program"
		for _ in {1..50}; do
			echo "sample tid=1000 cpu=0 addr=guarded src=0x1066a800842 weight=200"
			echo "sample tid=1001 cpu=1 addr=guarded+$1 src=0x10668800842 weight=200"
		done
	} | synth
	perf c2c report --stdio -i "$data" | sed '/Trace Event Information/,$d'
}

within=$(summary 16)
expect "Two words of a lock" "true sharing" "$(awk '/^#1/ { print $2, $3 }' <<<"$within")"
expect "They are one part" "" "$(grep 'mutex+' <<<"$within")"
expect "Nothing fails for false sharing" 0 \
	"$(perf c2c report --stdio -i "$data" --fail-above 1 >/dev/null; echo $?)"
expect "A lock and its neighbour" "false sharing" "$(summary 56 | awk '/^#1/ { print $2, $3 }')"

mkdir -p "$tmp/root$tmp"
mv "$tmp/program" "$tmp/root$tmp"
expect "The program is found with --symfs" guarded.mutex \
	"$(perf c2c report --stdio -i "$data" --symfs "$tmp/root" | grep -o -m1 'guarded\.mutex')"
exit $err
