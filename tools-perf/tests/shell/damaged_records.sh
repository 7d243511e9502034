#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Records with an impossible field
# sanitize

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

COMM=3 ATTR=64 AUXTRACE_INFO=70 AUXTRACE=71 TIME_CONV=79

field() {
	od -An -tu"$2" -j"$1" -N"$2" "$data"
}

# The offset of the first record of a type, in the pipe format
find_record() {
	local at=16

	while [ "$(field $at 4)" -ne "$1" ]; do
		at=$((at + $(field $((at + 6)) 2)))
	done
	echo $at
}

# overwrite TYPE OFFSET BYTES: they must read the same in either byte order.
overwrite() {
	printf '%b' "$3" |
		dd of="$data" bs=1 seek=$(($(find_record "$1") + $2)) conv=notrunc 2> /dev/null
}

damage() {
	printf 'machine midr=0x410fd4f0\ncomm name=a\nspe addr=0x10\n' | synth pipe=1
	overwrite "$@"
}

# reads WHAT EXPECTED FIELDS
reads() {
	local output

	output=$(perf script -i "$data" -F "$3" 2> /dev/null) || output="status $?"
	expect "$1" "$2" "$(xargs <<< "$output")"
}

refuses() {
	expect_failure "$1" "$2" perf script -i "$data" --itrace=M -F addr
}

ones='\x11\x11\x11\x11'
damage $AUXTRACE_INFO 40 $ones$ones
refuses "SPE CPU count" "Failed to parse Arm SPE metadata"
damage $TIME_CONV 8 $ones$ones
refuses "Clock shift" "TIME_CONV record is missing or damaged"
damage $TIME_CONV 16 '\0\0\0\0\0\0\0\0'
refuses "Clock multiplier" "TIME_CONV record is missing or damaged"
damage $AUXTRACE 32 '\0\x01\x01\0'
refuses "AUX buffer index" "buffer index (65792) exceeds maximum"

# Empty the first event's list of IDs, and ID_INDEX, which is a file's first record.
printf 'machine midr=0x410fd4f0\nspe addr=0x10\n' | synth
for at in $(($(field 24 8) + $(field 16 8) - 8)) $(($(field 40 8) + 8)); do
	dd if=/dev/zero of="$data" bs=1 count=8 seek=$at conv=notrunc 2> /dev/null
done
refuses "A trace event without IDs" "type: AUX (11)"

echo "comm name=a" | synth pipe=1
{ head -c 16 "$data"; tail -c +$(($(find_record $COMM) + 1)) "$data"; } > "$tmp/cut"
mv "$tmp/cut" "$data"
refuses "No attributes" "before the attributes"

synth <<-EOF
	mmap start=0x1000 prot=rx file=/low
	mmap start=0x8000 prot=rx file=/wraps len=0xffffffffffffc000
	sample ip=0x1000
	sample ip=0x8000
EOF
reads "A mapping that wraps" "1000 (/low) 8000 (/wraps)" ip,dso

printf 'kernel\nmmap start=0x1000 prot=rx file=[kernel.kallsyms]\nsample ip=0x1000\n' | synth
reads "A user mapping of the kernel" "1000 ([unknown])" ip,dso

printf 'comm name=a\nfork pid=1000 ppid=2001 ptid=1000\nfork pid=1000\nsample ip=0x1000\n' | synth
reads "A thread that is its own parent" 1000 ip

synth <<-EOF
	comm pid=20 tid=10 name=a
	fork pid=10 tid=20 ppid=1
	mmap start=0x1000 prot=rx file=/a
	sample ip=0x1000
EOF
reads "Two threads that lead each other" 1000 ip

printf 'machine fields=+callchain\nsample ip=0x1000 chain=0x2000\n' | synth pipe=1
overwrite $ATTR $((8 + 72)) '\0\x08\0\0\0\0\x08\0'
reads "LBR call stacks without branches" "1000 [unknown] 2000 [unknown]" ip

# The second event's sample_type becomes PERF_SAMPLE_IP, which then holds the ID.
printf 'machine fields=+identifier\nsample src=0x5080144\n' | synth pipe=1
overwrite $ATTR $(($(field 22 2) + 8 + 24)) '\x01\0\0\0\0\0\0\x01'
reads "Events that disagree about the ID" 68 ip

printf 'machine fields=+data_page_size\ncomm name=a\n' | synth pipe=1
head -c "$(find_record $COMM)" "$data" > "$tmp/cut"
printf 'comm name=a\nsample ip=0x1000\n' | synth pipe=1
tail -c +$(($(find_record $COMM) + 1)) "$data" >> "$tmp/cut"
mv "$tmp/cut" "$data"
refuses "A sample without its last field" "can't parse SAMPLE"
exit $err
