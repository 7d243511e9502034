#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Arm SPE decoding of synthetic traces
# sanitize

set -e

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

# trace MACHINE-KEYS [OUTPUT-KEYS]: write ${data} from the script on stdin
trace() {
	{ echo "machine midr=0x410fd4f0 $1"; cat; } | synth "${@:2}"
}

# samples FIELDS [ITRACE]: all on one line
samples() {
	perf script -i "${data}" --itrace="${2:-M}" -F "$1" 2> "${tmp}/stderr" | xargs
}

# accesses THREADS KEYS...: a checksum of the accesses of the model, in order
accesses() {
	printf '[arm-spe]\ndecode-threads = %s\n' "$1" > "${tmp}/config"
	perf test -w synth server out="${data}" samples=20000 cpus=6 churn=300 watermark=16K \
		"${@:2}"
	PERF_CONFIG="${tmp}/config" perf script -i "${data}" --itrace=M --ns \
		-F comm,pid,tid,cpu,time,ip,dso,addr,phys_addr 2> /dev/null | cksum
}

# The model makes the same accesses for every vendor, and Intel's need no decoding.
test_same_as_samples() {
	local want form

	want=$(accesses 0 vendor=intel)
	expect "no threads" "${want}" "$(accesses 0 vendor=hip12)"
	for form in pipe=0 pipe=1 omit=auxtrace swap=1 context=0; do
		expect "threads, ${form}" "${want}" "$(accesses 3 vendor=hip12 "${form}")"
	done
}

test_idle_cpu() {
	trace "" pipe=1 <<-EOF
		spe cpu=0 addr=0x10
		round
		comm cpu=1 name=a
		round
		comm name=b
		round
		comm name=c
		round
		spe cpu=0 addr=0x20
	EOF
	expect "a CPU that was idle" "10 20" "$(samples addr)"
}

# More idle records than a pipe holds follow, so perf has the trace when it is interrupted.
test_interrupted_pipe() {
	synth pipe=1 < /dev/null
	tail -c 16 "${data}" | head -c 8 > "${tmp}/finished_init"
	perf test -w synth server out="${data}" vendor=neoverse samples=1000 cpus=4 pipe=1
	yes "${tmp}/finished_init" | head -n 20000 | xargs cat >> "${data}"
	mkfifo "${tmp}/pipe"
	perf script -i - --itrace=M -F addr < "${tmp}/pipe" > "${tmp}/out" &
	{ cat "${data}"; kill -INT $!; } > "${tmp}/pipe"
	wait $!
	expect "Ctrl-C at the end of a pipe" 1000 "$(wc -l < "${tmp}/out")"
}

test_reused_tid() {
	trace "" <<-EOF
		fork pid=10 tid=11
		spe count=2
		exit
		fork pid=20 tid=11
		spe
	EOF
	expect "a reused tid" "10/11 10/11 20/11" "$(samples pid,tid)"
}

test_timeless() {
	trace "per_thread=1 fields=-time,-cpu" <<-EOF
		comm name=first
		spe ip=0x10 context=0
		spe ip=0x20 context=0
		exit
	EOF
	expect "no timestamps" "first 10 first 20" "$(samples comm,ip i1i)"
}

test_damage() {
	trace "" <<-EOF
		spe addr=0x10
		trace bytes=4900b22000000000000000ff
		spe addr=0x30
	EOF
	expect "a bad packet" "10 30" "$(samples addr)"
	expect "its warning" 1 "$(grep -c damaged "${tmp}/stderr")"
}

test_same_as_samples
test_idle_cpu
test_interrupted_pipe
test_reused_tid
test_timeless
test_damage
exit ${err}
