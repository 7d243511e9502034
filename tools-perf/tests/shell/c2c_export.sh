#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c export, and the files that c2c writes
# sanitize

set -euo pipefail

dir=$(mktemp -d /tmp/__perf_test.c2c_export.XXXXX)
trap 'rm -rf "$dir"' EXIT

perf test -w synth script out="$dir/data" <<'EOF'
machine cpus=2 nodes=2
event name=both period=7
comm time=10 name==1,\x22\x0a
mmap time=11 start=0x10000 file=/data
sample time=30 cpu=0 ip=0x20 addr=0x10008 phys=0x1000 src=0x1066a800842 weight=99 period=7
sample time=20 cpu=1 ip=0x30 addr=0xffffffffffffff00 src=0x5080184 period=7
EOF

echo "Checking CSV"
# Each row is spread over lines here.
perf c2c export -i "$dir/data" | diff - <(tr -d '\n' <<'EOF' | tr ';' '\n'
time,cpu,cpu_node,pid,tid,comm,event,period,ip,dso,symbol,addr,mapping,variable,phys_addr,
memory_node,latency,op,source,level,miss,distance,region,snoop,other_core,locked,tlb_miss,
blocked,data_src;
20,1,1,1000,1000,"'=1,""?","both",7,48,,,-256,,,,
,,"store","store_l1_miss","l1",true,,,,false,false,false,
false,84410756;
30,0,0,1000,1000,"'=1,""?","both",7,32,,,65544,"/data",,4096,
0,99,"load","load_local_hitm","l3",false,"local",,"hitm",true,true,false,
false,1127068207170;
EOF
)

echo "Checking JSON Lines, and a filter"
perf c2c export -i "$dir/data" --format jsonl --cpu 1 >"$dir/out"
[ "$(wc -l <"$dir/out")" = 1 ]
grep -qF '{"time":20,"cpu":1,"cpu_node":1,"pid":1000,"tid":1000,"comm":"=1,\"\u000a",' "$dir/out"

echo "Checking a recording with losses, and without its topology"
printf 'machine cpus=2 nodes=2\nlost count=100\nsample cpu=1 src=0x5080184 count=300\n' |
	perf test -w synth script out="$dir/cut"
perf c2c export -i "$dir/cut" 2>&1 >/dev/null | grep -c "25.0% of the samples were lost"
truncate -s 20K "$dir/cut"
[ "$(perf c2c export -i "$dir/cut" 2>/dev/null | sed -n 2p | cut -d, -f2,3)" = 1, ]

echo "Checking a variable of the kernel"
id=00112233445566778899aabbccddeeff00112233
mkdir -p "$dir/cache/[kernel.kallsyms]/$id" "$dir/cache/.build-id/00"
ln -s "../../[kernel.kallsyms]/$id" "$dir/cache/.build-id/00/${id#00}"
printf 'ffffffff81%s\n' "000000 T _text" "000100 T _etext" "100000 D opened" "100040 B _end" \
	>"$dir/cache/[kernel.kallsyms]/$id/kallsyms"
perf test -w synth script out="$dir/data" <<EOF
kernel buildid=$id
sample ip=0xffffffff81000010 addr=0xffffffff81100008 src=0x5080184
EOF
perf --buildid-dir "$dir/cache" c2c export -i "$dir/data" | grep '"opened"'

perf test -w synth server samples=2000 out="$dir/data"
for command in "export -o" "report --html"; do
	read -r -a words <<<"$command"

	echo "Checking that a failed $command leaves the earlier file"
	mkdir "$dir/files"
	echo earlier >"$dir/files/out"
	if (trap '' XFSZ; ulimit -f 8; perf c2c "${words[@]}" "$dir/files/out" -i "$dir/data") \
		2>"$dir/errors"; then
		exit 1
	fi
	grep -q "Cannot write .*out: File too large" "$dir/errors"
	[ "$(cat "$dir"/files/*)" = earlier ]

	perf c2c "${words[@]}" "$dir/files/out" -i "$dir/data" 2>/dev/null
	[ "$(ls "$dir/files")" = out ]
	[ "$(wc -l <"$dir/files/out")" -gt 100 ]
	rm -r "$dir/files"

	echo "Checking that $command does not replace the recording"
	perf c2c "${words[@]}" "$dir/data" -i "$dir/data" 2>"$dir/errors" || :
	grep -q "it is the input" "$dir/errors"
done
