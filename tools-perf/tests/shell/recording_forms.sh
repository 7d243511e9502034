#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# One recording as a file, a pipe, compressed, a directory and byte-swapped
# sanitize

set -e -o pipefail

tmp=$(mktemp -d /tmp/__perf_test.recording_forms.XXXXX)
trap 'rm -rf "${tmp}"' EXIT
err=0

# Warnings are part of what must be the same.
print_form() {
	rm -rf "${tmp}/data"
	perf test -w synth server out="${tmp}/data" samples=5000 cpus=8 watermark=4K churn=100 "$@"
	perf script -i "${tmp}/data" --ns --show-task-events --show-mmap-events \
		-F comm,pid,tid,cpu,time,event,addr,data_src,weight,ins_lat,ip,dso \
		2> "${tmp}/warnings" && cat "${tmp}/warnings"
}

check_form() {
	if ! print_form "$@" > "${tmp}/got" || ! cmp "${tmp}/want" "${tmp}/got"; then
		echo "$* [Failed]"
		err=1
	fi
}

print_form > "${tmp}/want"
[ "$(grep -c "cpu/mem-" "${tmp}/want")" = 5000 ]

for order in swap=0 swap=1; do
	for form in rounds=1 rounds=0 pipe=1 dir=3; do
		check_form ${order} ${form}
		if perf check feature -q zstd; then
			check_form ${order} ${form} zstd=1
		fi
	done
done

perf test -w synth server out="${tmp}/swapped" samples=100 swap=1
if perf inject -i "${tmp}/swapped" -o - > /dev/null 2> "${tmp}/warnings" ||
   ! grep -q "byte order" "${tmp}/warnings"; then
	echo "perf inject refuses the other byte order [Failed]"
	err=1
fi

machine() {
	perf report -i "$1" --header-only -I | grep -E '^# (arch|nrcpus|node|CPU [0-9])'
}

perf test -w synth server out="${tmp}/power" samples=100 cpus=37 vendor=power
perf inject -i "${tmp}/power" -o - > "${tmp}/piped"
machine "${tmp}/power" > "${tmp}/want"
if ! machine - < "${tmp}/piped" | cmp "${tmp}/want" -; then
	echo "Another machine's file, made into a pipe [Failed]"
	err=1
fi

printf '%s\n' "machine cpus=4000 omit=nrcpus,cpu_topology,cache,event_desc" \
	"sample cpu=3999 count=2" | perf test -w synth script out="${tmp}/piped" pipe=1
if [ "$(perf script -i "${tmp}/piped" -F cpu | grep -c 3999)" != 2 ]; then
	echo "A pipe that does not tell its number of CPUs [Failed]"
	err=1
fi
exit ${err}
