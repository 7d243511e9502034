#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The whole way: a hardware code, the kernel's encoder, perf record, and then
# perf mem report and perf c2c report. Tests the perf in $PERF, or else the one
# that was built in this tree, or else the one in the PATH.

# shellcheck source=/dev/null
. "$(dirname "$0")/../kselftest/ktap_helpers.sh"

TREE_PERF=$(dirname "$0")/../../../perf/perf
FAMILIES=/sys/bus/event_source/devices/mem_test/events

# ADDR is on LINE whether a cache line has 64, 128 or 256 bytes.
LINE=0x1234500
ADDR=0x1234508

# The same access has the same name and counter, whoever reports it.
cases() {
	cat <<-'EOF'
	word|code=0xc8a488800442|Other core L2 hit|Load Local HITM
	word|code=0x18b688810042|Remote socket, same board Any cache hit|Load Remote HITM
	intel-snb|code=0x0b|Remote socket, same board RAM hit|Load Remote DRAM
	intel-skl|code=0x07|L3 hit|Load Local HITM
	intel-cmt|code=0x0d|Remote Any cache hit|Load Remote HITM
	intel-hsw|code=0x01,store=1|L1 hit|Store L1D Hit
	amd-zen4|code=0x002,code2=0x120081|Other cluster|Load Local HITM
	amd-zen4|code=0x213,code2=0x120081|Remote socket, same board RAM hit|Load Remote DRAM
	power8-9|code=0x4000000000800a|Other core L3 hit|Load LLC clean hit
	power8-9|code=0x40000000008008|Remote socket, same board RAM hit|Load Remote DRAM
	power10|code=0xa000000000800a|Other cluster L2 hit|Load Local HITM
	power10|code=0x2000000000800c|Remote socket, same board Any cache hit|Load Remote HITM
	EOF
}

cases_here() {
	cases | while IFS='|' read -r family rest; do
		[ ! -e "$FAMILIES/$family" ] || echo "$family|$rest"
	done
}

# c2c_count COUNTER
c2c_count() {
	sed -n "s/^ *$1 *: *//p" "$tmp/c2c" | head -n 1
}

record_and_report() {
	# shellcheck disable=SC2016
	"$PERF" record -o "$tmp/data" -d -W --sample-cpu -N -B --no-bpf-event -c 200000 -e "$1" \
		-- sh -c 'i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done' &&
		"$PERF" mem report -i "$tmp/data" --stdio -q -n -s mem >"$tmp/mem" &&
		"$PERF" c2c report -i "$tmp/data" --stdio >"$tmp/c2c"
}

# whole_way EVENT LEVEL COUNTER: prints what went wrong, if anything.
whole_way() {
	if ! record_and_report "$1" >"$tmp/err" 2>&1; then
		echo "perf failed:"
		cat "$tmp/err"
		return
	fi

	samples=$(sed -n "s/^ *100.00% *\([0-9]*\)  *$2.*/\1/p" "$tmp/mem")
	if [ -z "$samples" ]; then
		echo "perf mem report does not say \"$2\" of all samples:"
		cat "$tmp/mem"
	elif [ "$(c2c_count "$3")" != "$samples" ]; then
		echo "perf c2c report has $(c2c_count "$3") for \"$3\", not $samples"
	elif [ "${3%HITM}" != "$3" ] && ! grep -q " $LINE " "$tmp/c2c"; then
		echo "perf c2c report does not list the contended line"
	fi
}

skip_all() {
	ktap_skip_all "$1"
	exit "$KSFT_SKIP"
}

ktap_print_header
[ -d "$FAMILIES" ] || skip_all "no mem_test PMU: the kernel lacks CONFIG_PERF_MEM_TEST_PMU"
[ "$(id -u)" = 0 ] || skip_all "the mem_test PMU needs CAP_PERFMON"
if [ -z "$PERF" ]; then
	PERF=perf
	[ ! -x "$TREE_PERF" ] || PERF=$TREE_PERF
	command -v "$PERF" >/dev/null || skip_all "no perf tool: set PERF"

	# A distribution's perf has other names for the sources, and lacks this workload.
	"$PERF" test --list-workloads 2>&1 | grep -qw synth ||
		skip_all "$PERF is older than this test: build tools/perf, or set PERF"
fi

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

cases_here >"$tmp/cases"
ktap_set_plan "$(wc -l <"$tmp/cases")"

while IFS='|' read -r family terms level counter; do
	whole_way "mem_test/$family,$terms,addr=$ADDR,weight=100/" "$level" "$counter" \
		</dev/null >"$tmp/faults"
	sed 's/^/# /' "$tmp/faults"
	if [ -s "$tmp/faults" ]; then
		ktap_test_fail "$family $terms"
	else
		ktap_test_pass "$family $terms"
	fi
done <"$tmp/cases"

ktap_finished
