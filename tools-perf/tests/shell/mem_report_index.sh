#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf mem report gives the same rows by hash as by tree
# sanitize

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

report() {
	perf mem report -i "$data" --stdio -q -x '|' "$@" 2> /dev/null
}

# A key that does not declare what it reads makes the report resolve everything,
# in time order, into full entries in search trees. This one has a single value.
same_by_tree() {
	local keys=$1

	shift
	report -s "$keys" "$@" > "$tmp/hash"
	report -s "$keys,code_page_size" "$@" | sed -E 's/\|N\/A *(\|- +- *)?$/\1/' > "$tmp/tree"
	grep -q '%' "$tmp/hash" || echo "no rows" > "$tmp/hash"
	expect "-s $keys $*" "" "$(diff -Z "$tmp/tree" "$tmp/hash" | head -n 5)"
}

server() {
	perf test -w synth server out="$data" samples=3000 cpus=8 churn=100 ips=200 "$@" || exit 1
}

test_keys() {
	local keys

	server
	for keys in mem snoop,tlb,locked,blocked sym dso,symbol_iaddr symbol_daddr,dso_daddr \
		    comm,mem pid,tgid,cpu,socket weight,local_ins_lat phys_daddr,data_page_size \
		    local_weight,mem,sym,dso,symbol_daddr,dso_daddr,snoop,tlb,locked,blocked; do
		same_by_tree $keys
	done
	same_by_tree mem,sym --group
	same_by_tree mem --dsos '[kernel.kallsyms]'
	same_by_tree mem -C 1-2

	server fields=+callchain
	same_by_tree mem,sym

	server vendor=hip12
	same_by_tree comm,dso,mem
}

# Rows of equal weight whose symbols are unknown compare equal for output.
test_ties() {
	synth <<-EOF
	sample ip=0x3000 src=0x229080142
	sample ip=0x1000 src=0x229080142
	sample ip=0x4000 src=0x229080142
	sample ip=0x2000 src=0x229080142
	EOF
	same_by_tree sym
}

test_spe() {
	synth <<-EOF
	machine midr=0x410fd4f0
	spe op=load addr=0x1000 source=0xe events=+l1d,l1d_miss,llc,llc_miss count=5
	EOF
	expect "An SPE access is in one table" 5 \
	       "$(report -F sample -s mem | cut -d'|' -f1 | xargs)"
	expect "--itrace adds tables" "5 5 5" \
	       "$(report -F sample -s mem --itrace=fM | cut -d'|' -f1 | xargs)"
}

test_keys
test_ties
test_spe
exit $err
