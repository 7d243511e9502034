#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf mem report and perf script on chosen data sources
# sanitize

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

# The rows of a report, without padding.
rows() {
	perf mem "$@" -i "$data" --stdio -q |
		sed -e '/^$/d' -e 's/^ *//' -e 's/ *$//' -e 's/   */|/g'
}

count_rows() {
	rows report -F sample -s "$@" | LC_ALL=C sort
}

test_rows() {
	synth <<-EOF
	sample src=0x11c68200042 count=1
	sample src=0x13c68200042 count=2
	sample src=0x13a68100042 count=3
	sample src=0x2042 count=3
	sample src=0x17668000042 count=2
	sample src=0x13668800042 count=2
	sample src=0x2011a68101042 count=7
	sample src=0x2411a68101042 count=8
	sample src=0x3fc02 count=9
	EOF
	expect "A row for each source" "1|PMEM hit
2|Remote PMEM hit
4|Remote Any cache hit
6|Remote RAM hit
7|RAM hit (region 0)
8|RAM hit (region 1)
9|N/A" "$(count_rows mem)"

	synth <<-EOF
	sample src=0x14668000842 weight=1 count=1
	sample src=0x18668000842 weight=1 count=1
	sample src=0x18668080842 weight=1 count=2
	sample src=0x18668800842 weight=1 count=4
	EOF
	expect "A row for each snoop" $'1|Fwd\n3|Peer\n4|HitM Peer' "$(count_rows snoop)"
	expect "Snoop columns" "50.0%|12.5%|37.5%" \
	       "$(rows report -F snoop -s comm | cut -d'|' -f1-3)"
}

# The events of a pipe and of a trace are not known when the columns are set up.
test_columns() {
	local form

	for form in file pipe trace; do
		case $form in
		file) synth <<< "sample src=0x229080142 count=2" ;;
		pipe) synth pipe=1 <<< "sample src=0x229080142 count=2" ;;
		trace) synth <<< $'machine midr=0x410fd4f0\nspe op=load source=0 count=2' ;;
		esac
		expect "Columns, $form" "2|100.0%|100.0%" \
		       "$(rows report -F sample,op,cache -s cpu | cut -d'|' -f1-3)"
		expect "A column as a sort key, $form" "100.00%|2|100.0%" \
		       "$(rows report -s op | cut -d'|' -f1-3)"
		expect "Hierarchy, $form" "100.00%|2|L1 hit" \
		       "$(rows report -H -s mem,cpu | head -n 1)"
	done
}

test_group_columns() {
	synth <<-EOF
	event name=loads
	event name=stores
	sample event=0 cpu=0 src=0x229080142 weight=1 count=1
	sample event=0 cpu=1 src=0x229080142 weight=1 count=2
	sample event=1 cpu=1 src=0x229080144 weight=1 count=3
	sample event=1 cpu=2 src=0x229080144 weight=1 count=4
	EOF
	expect "The columns of a group cover all its events" \
	       $'10.0%|0.0%|000\n20.0%|30.0%|001\n0.0%|40.0%|002' \
	       "$(rows report --group -F op,cpu -s cpu | sort -t'|' -k3)"
	expect "Also in a hierarchy" "30.0%|70.0%" \
	       "$(rows report --group -H -F op,socket,cpu | head -n 1 | cut -d'|' -f1-2)"
	expect "They are as wide as their headings" "# ..............  ..." \
	       "$(perf mem report -i "$data" --stdio --group -F op,cpu | grep '^# [.]')"
	expect "A group whose leader has no samples" $'3|001\n4|002' \
	       "$(rows -t store report --group -F sample -s cpu | LC_ALL=C sort)"
}

test_arch_columns() {
	local vendor pipe

	for vendor in "intel|Local INSTR Latency|Local Retire Latency" \
		      "power|Finish Cyc|Dispatch Cyc" "neoverse|Local INSTR Latency"; do
		for pipe in 0 1; do
			perf test -w synth server out="$data" samples=9 pipe=$pipe \
				vendor="${vendor%%|*}"
			expect "The last columns for ${vendor%%|*}, pipe=$pipe" "${vendor#*|}" \
			       "$(perf mem report -i "$data" --stdio | grep -o 'Blocked.*' |
				  sed -e 's/ *$//' -e 's/   */|/g' | cut -d'|' -f2-)"
		done
	done
}

test_script() {
	local rest="TLB L1 hit|LCK N/A|BLK  N/A"

	synth <<< "sample src=0x103629810042"
	expect "perf script prints the whole description" \
	       "103629810042 |OP LOAD|LVL Remote node Any cache hit|SNP HitM|$rest" \
	       "$(perf script -i "$data" -F data_src | sed 's/^ *//')"
}

test_selection() {
	local pipe

	synth <<-EOF
	event name=ldst
	sample cpu=0 src=0x229080142 count=3
	sample cpu=1 src=0x429080444 count=2
	sample cpu=1 src=0x1e05080021 count=5
	EOF
	expect "-t load" "3|L1 hit" "$(rows -t load report -F sample -s mem)"
	expect "-t store" "2|L2 hit" "$(rows -t store report -F sample -s mem)"
	expect "-t store, raw" 2 "$(perf mem -t store report -i "$data" -D | grep -vc '^#')"
	expect "No -t" $'2|L2 hit\n3|L1 hit\n5|N/A' "$(count_rows mem)"
	expect "-C" "3|L1 hit" "$(count_rows mem -C 0)"
	expect "-C, raw" 3 "$(perf mem report -i "$data" -C 0 -D | grep -vc '^#')"
	expect "-U" "" "$(count_rows mem -U 2> /dev/null)"

	synth pipe=1 <<< $'sample cpu=0 src=0x229080142 count=3\nsample cpu=1 src=0x229080142'
	expect "-C, pipe" "3|L1 hit" "$(count_rows mem -C 0)"

	for pipe in 0 1; do
		synth pipe=$pipe <<-EOF
		machine midr=0x410fd4f0
		spe cpu=0 op=load source=0 count=2
		spe cpu=1 op=load source=0 count=3
		EOF
		expect "-C, a trace, pipe=$pipe" "3|001" "$(count_rows cpu -C 1)"
		expect "Its dump" 5 "$(perf script -i "$data" -C 1 -D | grep -c DATA-SOURCE)"
	done

	synth pipe=1 <<< $'machine cpus=300\nsample cpu=299 addr=0x1000 src=0x229080142'
	expect "-C, raw, pipe" 0x0000000000001000 \
	       "$(perf mem report -i "$data" -C 299 -D | awk '!/^#/ { print $4 }')"
	synth <<< $'machine cpus=300\nsample src=0x229080142'
	expect "Raw, through perf inject" 1 \
	       "$(perf inject -i "$data" -o - | perf mem report -i - -D | grep -vc '^#')"

	synth <<< "sample src=0x229080142"
	expect "-t store, with loads only" 1 \
	       "$(perf mem -t store report -i "$data" --stdio 2>&1 | grep -c 'samples of stores')"
}

test_options() {
	synth <<< $'sample cpu=0 src=0x229080142\nsample cpu=1 src=0x229080142'
	expect "The last of many sort keys" 2 \
	       "$(count_rows "$(printf 'symbol,%.0s' {1..20})cpu" -p | wc -l)"

	if [ "$(id -u)" != 0 ] || ! chown 1 "$data" 2> /dev/null; then
		echo "-f [Skipped: cannot give the file to another user]"
		return
	fi
	expect_failure "Another user's file" "not owned" perf mem report -i "$data" --stdio
	expect "-f" "2|L1 hit" "$(count_rows mem -f)"
	rm "$data"
}

test_line_size() {
	local pipe

	for pipe in 0 1; do
		synth pipe=$pipe <<-EOF
		machine line=256 omit=cpu_topology
		sample src=0x229080142 addr=0x10000 count=8 stride=64
		EOF
		expect "dcacheline by the recorded size, pipe=$pipe" 2 \
		       "$(count_rows dcacheline | wc -l)"
	done
}

test_code_without_map() {
	# Beyond any PID, so that this is the map file of no real process.
	local pid=$((0x1000000 + $$))

	(set -C; echo "10000 10 known" > "/tmp/perf-$pid.map") || exit 2
	synth <<-EOF
	mmap pid=$pid start=0x10000 prot=rx
	sample ip=0x10000 addr=0x20000 src=0x229080142
	sample ip=0x900000 addr=0x20000 src=0x229080142
	EOF
	expect "One row for code with a symbol and code without a map" 2 \
	       "$(rows report -F sample,symbol_daddr | cut -d'|' -f1)"
	rm "/tmp/perf-$pid.map"
}

test_other_kernel() {
	local addr id

	addr=$(awk '$3 == "schedule" { print $1; exit }' /proc/kallsyms 2> /dev/null)
	if [ $((16#${addr:-0})) = 0 ]; then
		echo "Symbols of another kernel [Skipped: /proc/kallsyms shows no addresses]"
		return
	fi
	for id in buildid=00112233445566778899aabbccddeeff00112233 ""; do
		synth <<-EOF
		kernel start=$(printf 0x%x $((16#$addr & ~0xffffff))) len=0x2000000 $id
		sample mode=kernel ip=0x$addr src=0x229080142 count=1000
		EOF
		for size in +0 20K; do
			truncate -s $size "$data"
			expect "Another kernel gets no symbols from this one ($id, $size)" \
			       "[unknown]" "$(perf script -i "$data" -F ip,sym 2> /dev/null |
					      awk '!n++ { print $2 }')"
		done
	done
}

test_any_word() {
	{ echo "event name=ldst"; random_samples 3000; } | synth
	expect "Random words in perf script" 3000 \
	       "$(perf script -i "$data" -F data_src | grep -c '|BLK  [NDA]')"
	count_rows mem,snoop,tlb,locked,blocked > "$tmp/rows"
	expect "Random words in rows" 3000 "$(awk -F'|' '{ n += $1 } END { print n }' "$tmp/rows")"
	expect "No two rows have one name" "" "$(cut -d'|' -f2- "$tmp/rows" | sort | uniq -d)"
	expect "Random words in columns" 3000 \
	       "$(rows report -F sample,op,cache,memory,snoop,dtlb -s comm | cut -d'|' -f1)"
}

test_no_samples() {
	local pipe

	for pipe in 0 1; do
		synth pipe=$pipe <<-EOF
		machine omit=cpu_topology
		event name=cycles fields=ip,tid,time
		sample
		EOF
		expect_failure "No memory samples, pipe=$pipe" "perf mem record" \
			       perf mem report -i "$data" --stdio
	done
}

test_rows
test_columns
test_group_columns
test_arch_columns
test_script
test_selection
test_options
test_line_size
test_code_without_map
test_other_kernel
test_any_word
test_no_samples
exit $err
