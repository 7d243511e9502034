#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf mem record and perf c2c record from a timer
# sanitize

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"
# shellcheck source=lib/perf_has_symbol.sh
. "$(dirname "$0")/lib/perf_has_symbol.sh"

if ! reason=$(perf mem record --estimate -o "$data" -- true 2>&1); then
	echo "Skip: ${reason##*$'\n'}"
	exit 2
fi
skip_test_missing_symbol workload_datasym_buf1

# The workload touches just these two bytes of its buffer.
touched="0x0 0x38"
workload=(perf test -w datasym)
briefly=(timeout 60 "${workload[@]}" 1)
# A high rate gives enough samples however little of a CPU the workload gets.
options=(--estimate -q --no-bpf-event -N -F 9000)

offsets() {
	perf mem report -i "${1:-$data}" -q -F symbol_daddr |
		sed -n 's/.*workload_datasym_buf1+\(0x[0-9a-f]*\).*/\1/p' | sort -u | xargs
}

# record WHAT ARGUMENT...
record() {
	rm -rf "$data"
	perf c2c record "${options[@]}" -o "$data" "${@:2}"
	expect "$1" "$touched" "$(offsets)"
}

test_plain() {
	record "A child of the command" -- "${briefly[@]}"
	expect "No registers are left" "" "$(perf evlist -v -i "$data" | grep -o 'REGS_[A-Z]*')"
	expect "No level or snoop is claimed" "" \
		"$(perf script -i "$data" -F addr,data_src | grep -v 'LVL N/A|SNP N/A')"
	expect "Nor does perf c2c report show any" 0 \
		"$(perf c2c report -i "$data" --stdio | grep -ci 'hitm')"
	expect "It says that it is estimated" 1 \
		"$(perf c2c report -i "$data" --json | grep -c '"estimated": true')"
	expect "So does perf mem report" 1 \
		"$(perf mem report -i "$data" --stdio | grep -c '^# Estimated from timer')"
}

test_forms() {
	perf mem record "${options[@]}" -o - -- "${briefly[@]}" >"$data"
	expect "A pipe" "$touched" "$(offsets - <"$data")"

	# The buffer overflows while a slow perf reads the workload's code.
	record "Call chains, with --threads and a small buffer" -g --threads -m 8 -- \
		"${workload[@]}" 3
	if perf check feature -q zstd; then
		record "Compression" -z -- "${briefly[@]}"
	fi

	record "DWARF call graphs" --call-graph dwarf,512 -- "${briefly[@]}"
	expect "These keep their registers" REGS_USER \
		"$(perf evlist -v -i "$data" | grep -o -m1 REGS_USER)"

	# The workload must last for three files. A slow start may miss the first.
	perf mem record "${options[@]}" -o "$tmp/part" --switch-output=1s -- sh -c "
		while kill -0 \$\$ && sleep 0.2; do
			[ \$(ls '$tmp' | grep -c '^part[.]') -lt 3 ] || kill -INT \$\$
		done 2>/dev/null &
		exec ${workload[*]} 30"
	set -- "$tmp"/part.*
	expect "--switch-output" "$touched, $touched" "$(offsets "$2"), $(offsets "$3")"
}

test_running() {
	local pid recorder

	"${workload[@]}" 120 &
	pid=$!
	: >"$data"
	perf mem record "${options[@]}" -o "$data" --pid $pid &
	recorder=$!
	# About a second of samples, however long either takes to start.
	while kill -0 $recorder && [ "$(wc -c <"$data")" -lt 500000 ]; do
		sleep 0.1
	done
	kill -INT $recorder
	wait $recorder
	expect "A running process, until Ctrl-C" "$touched" "$(offsets)"

	if perf record -q -a -e dummy -o "$data" -- true 2>/dev/null; then
		record "All CPUs" -a -- sleep 1
	fi
	kill $pid
}

test_refusals() {
	expect_failure "--overwrite" "Cannot estimate addresses with --overwrite" \
		perf mem record --estimate --overwrite -o "$data" -- true
	expect_failure "An event that is no timer" "needs a cpu-clock" \
		perf record --estimate-addr -e page-faults -o "$data" -- true
	SYSFS_PATH=$tmp expect_failure "No sysfs" "sysfs, which is not mounted" \
		perf c2c record -o "$data" -- true

	if perf mem record -e list 2>&1 | grep -q estimated; then
		expect "The fallback takes one line" 1 \
			"$(perf c2c record -o "$data" -- true 2>&1 | grep -c '^Estimating')"
		expect_failure "--no-estimate" "failed: " \
			perf c2c record --no-estimate -o "$data" -- true
	fi
}

test_plain
test_forms
test_running
test_refusals
exit $err
