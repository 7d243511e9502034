#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The largest machine that perf mem and perf c2c read

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

# In 1 GiB, unless perf has a sanitizer, which reserves terabytes.
capped() (
	if { (ulimit -v 1048576 && perf version) > /dev/null; } 2> /dev/null; then
		ulimit -v 1048576
	fi
	perf "$@" -i "$data"
)

# record MACHINE-KEYS STATEMENTS CPU [FORM]
record() {
	synth "${@:4}" <<-EOF
		machine $1
		$2
		mmap start=0x10000
		sample cpu=$3 addr=0x10000 src=0x10668800842 weight=100
	EOF
}

# reads WHAT CPU NODE
reads() {
	expect "$1: c2c export" "$2,$3" "$(capped c2c export 2>&1 | tail -n +2 | cut -d, -f2,3)"
	expect "$1: c2c report" "$3{$2}" \
		"$(capped c2c report --stdio -NN 2>&1 | grep -o '[0-9]*{[0-9]*}')"
	expect "$1: mem report" "$2" \
		"$(capped mem report --stdio -q -F cpu -C "$2" 2>&1 | xargs)"
}

# refuses WHAT MESSAGE
refuses() {
	expect_failure "$1: c2c report" "$2" capped c2c report --stdio
	expect_failure "$1: mem report" "$2" capped mem report --stdio
}

record "cpus=8192 nodes=1024" "" 8191
reads "8192 CPUs in 1024 nodes" 8191 1023

record "cpus=8192" "$(seq -f 'node id=%g memory=0' 0 4094)
		    node id=4095 cpus=0-8191" 4096
reads "4096 nodes" 4096 4095

record "cpus=8193" "" 0 2> /dev/null
refuses "8193 CPUs" "nr_cpus_avail (8193) exceeds maximum (8192)"

record "cpus=8193 omit=nrcpus,cpu_topology,cache,event_desc" "" 0 2> /dev/null
refuses "CPU 8192 in a node" "CPU number (8192) exceeds maximum (8191)"

record "" "$(seq -f 'node id=%g memory=0' 0 4096)" 0
refuses "4097 nodes" "nr_nodes (4097) > 4096"

for form in pipe=0 pipe=1; do
	for omit in numa_topology mem_topology; do
		record "omit=$omit" "node id=4096 cpus=0-3" 0 $form
		refuses "Node 4096, $form, no $omit" "node number (4096) exceeds maximum (4095)"
	done
done
exit $err
