#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c diff and --fail-above
# sanitize

set -euo pipefail

# shellcheck source=lib/perf_has_symbol.sh
. "$(dirname "$0")/lib/perf_has_symbol.sh"
skip_test_missing_symbol cmd_c2c

dir=$(mktemp -d /tmp/__perf_test.c2c_diff.XXXXX)
trap 'rm -rf "$dir"' EXIT

# record NAME BASE FUNCTION:DISTANCE...: each function has two threads that
# update words this far apart, at addresses that move with BASE. Those of the
# argument $CONFINED share a CPU, and their samples have the weight $WEIGHT.
record() {
	local line=$2 cpus weight

	{
		echo "binary file=$(command -v perf) base=$2"
		for pair in "${@:3}"; do
			line=$((line + 0x40000000)) cpus=2 weight=99
			[ "$pair" != "${CONFINED:-}" ] || cpus=1 weight=${WEIGHT:-99}
			for _ in $(seq "${ROUNDS:-30}"); do
				for thread in 0 1; do
					echo "sample cpu=$((thread % cpus)) tid=100$thread" \
						"addr=$((line + thread * ${pair#*:}))" \
						"ip=${pair%:*} src=0x1066a800842 weight=$weight"
				done
			done
		done
	} | perf test -w synth script out="$dir/$1"
}

# diff_is STATUS PATTERN ARGUMENT...
diff_is() {
	local status=0 output

	echo "Checking diff ${*:3}"
	output=$(cd "$dir" && perf c2c diff "${@:3}" 2>&1) || status=$?
	[ $status = "$1" ] && tr -s ' \n' ' ' <<<"$output" | grep -qE "$2" && return
	echo "Expected /$2/ and status $1, got $status: $output"
	return 1
}

record perf.data.old 0x400000 cmd_c2c:8 cmd_mem:0
record moved 0x7000000 cmd_mem:0 cmd_c2c:16
record perf.data 0x9000000 cmd_c2c:64 cmd_mem:0
record swapped 0x400000 cmd_report:8 cmd_mem:8
echo "sample src=0x1e05080021" | perf test -w synth script out="$dir/empty"

diff_is 0 "from 50.0% to 0.0% .* fixed false sharing 50.0% .* remains true sharing"
diff_is 0 "remains false sharing 50.0% false sharing 50.0%" perf.data.old moved
diff_is 0 "fixed false sharing 50.0% - .* changed true sharing 50.0% false .* new - false" \
	perf.data.old swapped
diff_is 0 '"false_share": 0.5 .*"outcome": "fixed"' --json

ROUNDS=2 record short 0x400000 cmd_c2c:8
diff_is 0 "unclear false sharing 50.0% unclear" perf.data.old short

CONFINED=cmd_c2c:8 record one_cpu 0x400000 cmd_c2c:8 cmd_mem:0
diff_is 2 "unclear false sharing 50.0% unclear .* one CPU" --fail-above 5 perf.data.old one_cpu
CONFINED=cmd_c2c:8 WEIGHT=5 record one_cpu 0x400000 cmd_c2c:8 cmd_mem:0
diff_is 0 "unclear false sharing 50.0% unclear" perf.data.old one_cpu
CONFINED=cmd_c2c:16 record one_cpu 0x400000 cmd_c2c:8 cmd_c2c:16
diff_is 0 "to 50.0% .* remains false sharing 50.0% false sharing 50.0%" perf.data.old one_cpu

diff_is 0 "to 0.0%" --fail-above 0
diff_is 0 "to 50.0%" --fail-above 50% perf.data.old moved
diff_is 1 "is 50.0%, which is above 49%" --fail-above 49 perf.data.old moved
diff_is 195 "no memory samples" --fail-above 5 perf.data.old empty

# plain NAME SAMPLE...: a recording of these samples.
plain() {
	printf 'sample weight=99 %s\n' "${@:2}" | perf test -w synth script out="$dir/$1"
}

hit=src=0x10268100142
hitm=src=0x10668800842
plain healthy "addr=0x10000 $hit count=100"
plain brief "addr=0x10000 $hit count=99"
plain sourceless "addr=0x10000 src=0x1e05080022 count=100"
plain unwritten "addr=0x10000 $hitm count=20" "cpu=1 tid=1001 addr=0x10008 $hitm count=20" \
	"addr=0x20000 $hit count=100"
plain scattered "addr=0x10000 $hitm count=200 stride=64"
plain confined "addr=0x10000 $hitm count=60" "tid=1001 addr=0x10008 $hitm count=60"
plain cut "addr=0x10000 $hit count=300"
truncate -s 20K "$dir/cut"

diff_is 0 "fixed false sharing" --fail-above 0 perf.data.old healthy
diff_is 0 "unclear false sharing" perf.data.old brief
for blind in "brief:too few accesses" "sourceless:no sample tells" "unwritten:too little" \
	     "scattered:too little" "confined:.* one CPU" "cut:.* cut short"; do
	diff_is 2 "No verdict for --fail-above: ${blind#*:}" \
		--fail-above 5 perf.data.old "${blind%:*}"
	status=0
	perf c2c report -i "$dir/${blind%:*}" --fail-above 5 >/dev/null 2>&1 || status=$?
	[ $status = 2 ]
	diff_is 0 "The old recording may hide contention: ${blind#*:}[^.]*. $" "${blind%:*}" healthy
done
for blind in "confined:one CPU" "cut:cut short"; do
	perf c2c report -i "$dir/${blind%:*}" --json 2>/dev/null | tr -d '\n' |
		grep -c "\"undecided\": true, *\"blind_spot\": \"[^\"]*${blind#*:}\""
done

# beside NAME SAMPLE...: likewise, after six lines of true sharing.
beside() {
	local lines="addr=0x900000 count=6 stride=64 $locked" shared=()

	for _ in $(seq 20); do
		shared+=("cpu=0 tid=1000 $lines" "cpu=1 tid=1001 $lines")
	done
	plain "$1" "${shared[@]}" "${@:2}"
}

locked=src=0x1066a800842
beside others "addr=0x10000 $hit"
diff_is 0 "fixed false sharing" --fail-above 5 perf.data.old others
beside others "addr=0x10000 $hitm count=200 stride=64"
diff_is 2 "unclear false sharing .*: too little" --fail-above 5 perf.data.old others
beside others tid=100{0,1}" cpu=0 addr=0x"{1,2,3}"0000 $locked count=8"
diff_is 2 "No verdict for --fail-above: .* one CPU" --fail-above 5 perf.data.old others

{
	echo "binary file=$(command -v perf)"
	echo "sample cpu=0 tid=1000 addr=0x10000 ip=cmd_c2c $locked weight=99 count=60"
	echo "sample cpu=1 tid=1001 addr=0x10008 ip=cmd_c2c $locked weight=99 count=60"
} | perf test -w synth script out="$dir/phases"
diff_is 0 "unclear false sharing 50.0% unclear 100.0%" perf.data.old phases

printf 'sample addr=64 %s count=3\nlost count=1\n' $hit | perf test -w synth script out="$dir/lossy"
diff_is 0 "lossy: 25.0% of the samples were lost" lossy healthy

echo "Checking report --fail-above"
perf c2c report -i "$dir/perf.data" --fail-above 1 >/dev/null
status=0
perf c2c report -i "$dir/moved" --fail-above 1 >/dev/null || status=$?
[ $status = 1 ]
perf c2c report -i "$dir/moved" --fail-above 1 --pid 5 >/dev/null || status=$?
[ $status = 195 ]
perf c2c report -i "$dir/perf.data" --fail-above 1 >/dev/full || status=$?
[ $status = 251 ]
