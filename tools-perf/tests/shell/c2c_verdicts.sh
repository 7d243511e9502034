#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c report gives verdicts from offsets and times alone
# sanitize

set -euo pipefail
export LC_ALL=C

dir=$(mktemp -d /tmp/__perf_test.c2c_verdicts.XXXXX)
trap 'rm -rf "$dir"' EXIT

# rounds N ACCESS...: N times, all the accesses in a seeded random order. Each is
# THREAD:KIND:OFFSET[:WORDS], and thread n runs on CPU n unless the words say otherwise.
rounds() {
	awk -v rounds="$1" -v list="${*:2}" 'BEGIN {
		src["hitm"] = "0x10668800842 weight=200"
		src["locked"] = "0x1066a800842 weight=200"
		src["load"] = "0x10268100142 weight=5"
		src["dram"] = "0x11a68201042 weight=300"
		src["unknown"] = "0x1e05080022 weight=200"
		src["store"] = "0x5080144"
		src["missed"] = "0x5080184"
		nr = split(list, access, " ")
		seed = rounds
		while (rounds--) {
			for (i = nr; i; i--) {
				seed = (seed * 75 + 74) % 65537
				at = seed % i + 1
				picked = access[at]
				access[at] = access[i]
				access[i] = picked
				split(picked, part, ":")
				print "sample tid=" 1000 + part[1], "cpu=" part[1],
				      "addr=" 65536 + part[3], "src=" src[part[2]], part[4]
			}
		}
	}' | awk '{
		# A later word replaces an earlier one.
		if ($NF ~ /^cpu=/) $3 = ""
		print
	}'
}

record() {
	{ echo "machine cpus=8 nodes=2 ${1:-}"; echo "mmap start=0x10000 len=1M"; cat; } |
		perf test -w synth script out="$dir/data"
}

# says WHAT PATTERN [OPTION...]: the summary, with its lines joined, matches.
says() {
	echo "Checking $1"
	perf c2c report --stdio -i "$dir/data" "${@:3}" 2>&1 |
		sed '/Trace Event Information/,$d' >"$dir/summary"
	if tr -s ' \n' ' ' <"$dir/summary" | grep -qE "$2" && ! grep -q '.\{101\}' "$dir/summary"
	then
		return
	fi
	echo "Expected /$2/ in 100 columns:"
	cat "$dir/summary"
	return 1
}

quiet="no significant contention"

rounds 50 0:hitm:0 0:store:0 1:hitm:8 1:store:8 | record
says "two writers" "#1 false sharing .* Put offset 0 and offset 8 on separate 64-byte lines"
says "the note on stores" "stores carry no latency"
says "the note on the threshold" "threshold of 30 cycles"
says "--tid" "$quiet in 100 .* Only one thread" --tid 1001
says "--cpu" "$quiet in 100 " --cpu 0
says "--time" "No verdict: .* judge by: 5[.]" --time 1.000011,1.000020
says "--pid" "#1 false sharing" --pid 1000
says "a filter that nothing passes" "None of the 200 samples" --comms nobody
says "--dsos" "None of the 200 samples" --dsos nothing.so

rounds 50 0:hitm:0 0:store:0 1:hitm:8 1:store:8 | record fields=-time
says "samples without times" "#1 false sharing"

rounds 50 0:store:0 1:hitm:32 2:hitm:32 | record
says "a writer beside readers" "#1 false sharing .* offset 32 is only read"

rounds 50 0:missed:0 1:missed:8 2:dram:4096 | record
says "stores alone" "#1 false sharing .* 100.0% of the stores"

rounds 50 0:locked:16 1:locked:16 2:locked:16 | record
says "locked loads, which write" "#1 true sharing .* atomically update offset 16"

rounds 50 0:store:0 1:hitm:0 | record
says "a producer and a consumer" "#1 true sharing"

rounds 50 0:locked:0 1:locked:0 2:hitm:8 | record
says "a reader beside a shared counter" "#1 mixed"

rounds 99 0:locked:0 1:locked:0 2:locked:8 3:locked:8 | record
says "two counters, each with its own threads" "#1 mixed"

{
	rounds 5 0:store:0 0:store:8 0:store:16
	rounds 100 0:hitm:0 0:store:0 1:hitm:8 1:store:8 2:hitm:16 2:store:16
} | record
says "a thread that first initialises all" "#1 false sharing"

for thread in 0 1 0 1; do
	rounds 60 $thread:hitm:$((thread * 8)) $thread:store:$((thread * 8))
done | record
says "phases" "$quiet.* at different times"

# sparse THREADS WORDS OWN VERDICT: how many of the five worst lines get it, if each
# has 60 random samples. OWN: each thread keeps to its own words.
sparse() {
	awk -v threads="$1" -v words="$2" -v own="$3" '
	function pick(n) { seed = seed * 16807 % 2147483647; return int(seed / 7) % n }
	BEGIN {
		for (seed = 1; i < 2400; i++) {
			word = pick(words)
			thread = own ? word % threads : pick(threads)
			print "sample cpu=" thread, "tid=" 1000 + thread,
			      "addr=" 65536 + i % 40 * 64 + word * 64 / words,
			      "src=" (pick(2) ? "0x10668800842 weight=200" : "0x5080184")
		}
	}' | record
	perf c2c report --stdio -i "$dir/data" | grep -c "^#[0-9]* *$4" || :
}

echo "Checking members that are sampled once or twice for each thread"
[ "$(sparse 4 8 0 true)" = 5 ]
[ "$(sparse 2 16 0 false)" = 0 ]
[ "$(sparse 2 16 1 false)" = 5 ]

rounds 3 1:load:8 0:missed:0{,,,,,,,,,} | record
says "one thread's misses" "$quiet"

for thread in {1..50}; do
	rounds 1 "$thread:hitm:0:cpu=$((thread % 8))" "$thread:store:0:cpu=$((thread % 8))"
done | record
says "threads that never coexist" "$quiet.* at different times"

for _ in {1..6}; do
	for thread in 0 1; do
		echo "sample cpu=$thread tid=100$thread addr=$((65536 + 8 * thread)) count=1500" \
			"stride=64 src=0x1066a800842 weight=200"
	done
done | record
says "contention that is spread evenly" "Moving 1500 cache lines .* #1 false sharing"

rounds 50 0:hitm:0 0:store:0 0:hitm:8:cpu=1 0:store:8:cpu=1 | record
says "a thread that migrates" "$quiet.* Only one thread"

rounds 50 0:hitm:0 0:store:0 1:hitm:8:cpu=0 1:store:8:cpu=0 | record
says "threads on one CPU" "No verdict: .* on one CPU"

rounds 50 0:locked:0 1:locked:0:cpu=0 0:locked:8:cpu=1 1:locked:8 | record
says "per-CPU data under threads that move" "#1 false sharing"

rounds 2 0:hitm:0 0:store:0 1:hitm:8 1:store:8 | record
says "few samples" "No verdict: .* Too few contended samples"

rounds 50 0:hitm:0 1:hitm:8 | record
says "no sampled writer" "No verdict: 100 loads .* No write"

record </dev/null
says "no samples" "No verdict: there are no samples"

rounds 50 0:unknown:0 1:unknown:8 | record
says "samples that tell no source" "No verdict: the samples do not tell"

rounds 50 0:load:0 0:store:0 1:load:64 1:store:64 | record
says "padded data" "$quiet in 200 memory accesses. Note"

rounds 50 0:locked:0 1:locked:64 | record
says "neighbouring lines" "$quiet"
says "--double-cl" "#1 false sharing .* separate 128-byte" --double-cl

{
	rounds 6 0:locked:0:period=1 1:locked:8:period=1
	rounds 500 2:dram:4096:period=1000
} | record
says "contention that costs nothing" "$quiet"

{
	rounds 100 0:locked:0:period=10 1:locked:8:period=10
	rounds 10 0:locked:64:period=300 1:locked:64:period=300
} | record
says "that the period counts" "#1 true sharing [^#]* 75.0% .* #2 false sharing [^#]* 25.0%"

{ rounds 30 0:load:0; echo "lost count=10"; } | record
says "lost samples" "25.0% of the samples were lost"
for command in "c2c report --stats" "mem report --stdio" "mem report -D"; do
	echo "Checking them in perf $command"
	# shellcheck disable=SC2086
	perf $command -i "$dir/data" 2>&1 | grep -c "25.0% of the samples were lost"
done

rounds 300 0:load:0 | record line=128
truncate -s 20K "$dir/data"
echo "Checking a file that was cut short"
perf c2c report --stdio -i "$dir/data" 2>/dev/null | grep -c "^Note: The recording was cut short,"
perf c2c report --stdio -i "$dir/data" 2>/dev/null | grep -c "^No verdict: .* was cut short"

echo "spe addr=0x10000 count=100" | record midr=0x410fd4f0
truncate -s 7K "$dir/data"
echo "Checking that a trace whose header is lost is still Arm's"
perf c2c report --stdio -i "$dir/data" 2>/dev/null | grep -c "sort on .* Peer"

printf 'spe addr=0x10000\naux flags=truncated\n' | record midr=0x410fd4f0
says "a truncated trace" "50.0% of the pieces of the trace were truncated"

for weight in $(seq 100); do
	echo "sample cpu=0 addr=0x10000 phys=0x1000 src=0x11a68201042 weight=$weight"
done | { cat; echo "sample cpu=7 addr=0x10000 phys=0x1000 src=0x10268100142 count=3"; } | record
says "percentiles" "RAM hit 100 100.0% 50 90 99"
says "the node matrix" "CPUs of node 0 100 CPUs of node 1 3"
