#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c gives verdicts on synthetic timer samples
# sanitize

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

timer="event name=cpu-clock type=1 period=1000000 estimated=1"
load=src=0x1e05080022
store=src=0x1e05080024
unknown=src=0x1e05080020
hitm="src=0x10668800842 weight=200"

# ticks EVENTS SAMPLE...: three seconds of them. A SAMPLE is "N PHASE THREAD WORD...",
# for the ticks whose number is PHASE modulo N.
ticks() {
	{
		printf '%s\n' "$1" "mmap start=0x10000 len=64K"
		printf '%s\n' "${@:2}" | awk '{ sample[NR] = $0 } END {
			for (tick = 0; tick < 3000; tick++) {
				for (i = 1; i <= NR; i++) {
					$0 = sample[i]
					if (tick % $1 != $2)
						continue
					who = "tid=" 1000 + $3 " cpu=" $3
					$1 = $2 = $3 = ""
					printf "sample %s time=%d%06d %s\n", who, 1000 + tick, i, $0
				}
			}
		}'
	} | synth
}

verdict() {
	perf c2c report --stdio -i "$data" 2>&1 |
		grep -oE -m1 '^#1 +(false sharing|true sharing|mixed)|^No verdict|^Found no' |
		sed 's/^#1 *//'
}

ticks "$timer" "1 0 0 addr=0x10000 $store" "1 0 1 addr=0x10008 $store"
expect "Neighbours" "false sharing" "$(verdict)"
ticks "$timer" "1 0 0 addr=0x10000 $store" "1 0 1 addr=0x10000 $load"
expect "The same bytes" "true sharing" "$(verdict)"
ticks "$timer" "1 0 0 addr=0x10000 $store" "1 0 1 addr=0x10040 $store"
expect "Separate lines" "Found no" "$(verdict)"
ticks "$timer" "2 0 0 addr=0x10000 $store" "2 1 1 addr=0x10008 $store"
expect "In turns" "Found no" "$(verdict)"
ticks "$timer" "1 0 0 addr=0x10000 $load" "9 0 0 addr=0x10000 $store" "4 0 1 addr=0x10000 $load"
expect "A writer that mostly waits in its loads" "true sharing" "$(verdict)"
ticks "$timer" "10 0 0 addr=0x10000 $store" "1 0 1 addr=0 $unknown"
expect "Mostly unattributed" "No verdict" "$(verdict)"
ticks "$timer" "1 0 0 addr=0x10000 $store" "1 0 1 addr=0 $unknown"
expect "One of two threads unattributed" "No verdict" "$(verdict)"
ticks "$timer" "1 0 0 addr=0x10000 $store" "1 0 1 addr=0 $unknown" \
	"9 0 0 addr=0x10040 $store" "9 0 1 addr=0x10040 $store"
expect "Another line's verdict does not pass --fail-above" "true sharing 2" \
	"$(verdict) $(perf c2c report -i "$data" --fail-above 5 >/dev/null 2>&1; echo $?)"

pairs=()
for i in {0..7}; do
	pairs+=("8 $i 0 addr=$((0x10000 + 64 * i)) $store"
		"8 $i 1 addr=$((0x10008 + 64 * i)) $store")
done
ticks "$timer" "${pairs[@]}"
expect "The headline counts lines that the summary leaves out" 1 \
	"$(perf c2c report --stdio -i "$data" | grep -c '^Accesses to 8 .* take 100.0%')"

ticks "event name=mem-loads"$'\n'"$timer" "1 0 0 event=0 addr=0x10000 $hitm" \
	"1 0 1 event=1 addr=0x10008 $store"
expect "The timer finds the writer that a PMU for loads cannot" "false sharing" "$(verdict)"
expect "The PMU's latency is the cost" 1 \
	"$(perf c2c report --stdio -i "$data" | grep -c '^#1 .*100.0% of the stall time')"

# array BYTES: two threads go through 200 lines, one so many bytes after the other.
array() {
	local -a samples

	for ((line = 0; line < 200; line++)); do
		samples+=("200 $line 0 addr=$((0x10000 + 64 * line)) $store"
			  "200 $line 1 addr=$((0x10000 + 64 * line + $1)) $store")
	done
	ticks "$timer" "${samples[@]}"
	verdict
}

expect "Alternate elements of an array" "No verdict" "$(array 8)"
expect "A half of it each" "Found no" "$(array 12800)"

# ring N IP: each thread updates its index, and is seen to read the other's at IP every N ticks.
ring() {
	ticks "$timer" \
		"1 0 0 ip=0x1000 addr=0x10000 $load" "1 0 1 ip=0x2000 addr=0x10008 $load" \
		"9 0 0 ip=0x1040 addr=0x10000 $store" "9 0 1 ip=0x2040 addr=0x10008 $store" \
		"$1 0 0 ip=$((0x1000 + $2)) addr=0x10008 $load" \
		"$1 0 1 ip=$((0x2000 + $2)) addr=0x10000 $load"
	verdict
}

expect "A load in the shadow of another" mixed "$(ring 40 7)"
expect "The same load, further on" "false sharing" "$(ring 40 200)"
expect "One that is seldom made" "false sharing" "$(ring 150 7)"

# glance N: each thread writes its counter, and is seen to read the other's every N ticks.
glance() {
	ticks "$timer" "1 0 0 addr=0x10000 $store" "1 0 1 addr=0x10008 $store" \
		"$1 0 0 addr=0x10008 $load" "$1 0 1 addr=0x10000 $load"
	verdict
}

expect "Counters that the neighbour reads all the time" "true sharing" "$(glance 2)"
expect "Now and then" mixed "$(glance 30)"
exit $err
