# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Seeds and arguments for the fuzzer. It runs in a folder that has seeds/ and symfs/.

FUZZ_TARGETS="insn c2c spe writers"

# seed NAME MODE...: standard input, once with each mode as its last byte.
seed() {
	local mode

	cat >input
	for mode in "${@:2}"; do
		{ cat input; printf '%b' "\\x$(printf %02x "$mode")"; } >"seeds/$1-$mode"
	done
}

# synth NAME "MODE..." ARGUMENT...
synth() {
	ASAN_OPTIONS=detect_leaks=0 "$BUILD/asan/perf" test -w synth "${@:3}" out=recording
	# shellcheck disable=SC2086
	seed "$1" $2 <recording
}

build_subject() {
	cc -O1 -g -nostdlib -static -Wl,--build-id,-z,noseparate-code "$ROOT/scripts/fuzz/subject.c" \
		-o subject
	install -D subject "symfs$(pwd -P)/subject"
}

# contention NAME MACHINE-KEYS ADDRESS ADDRESS [EVENT-KEYS]: two threads fight over a line.
contention() {
	local round hitm='src=0x10668800842 weight=200 event=0'

	cat <<-EOF
		machine cpus=4 nodes=2 $2
		event name="$1-loads" ${5:-ldlat=30}
		event name="$1-stores" ${5:-}
		kernel
		comm name="$1"
		binary file=subject
		mmap start=0x10000 flags=shared file="/$1.data"
		mmap start=0x20000 prot=rx file="/$1.so"
		mmap start=0x30000
		fork pid=1000 tid=1001
		fork pid=2000 ppid=1000
	EOF
	for round in {1..7}; do
		cat <<-EOF
			sample cpu=0 pid=1000 ip=_start addr=$3 $hitm
			sample ip=0x20010 addr=$3 src=0x5080184 event=1
			sample cpu=$((1 + round % 3)) tid=1001 ip=_start+4 addr=$4 $hitm
			sample ip=_start+4 addr=$4 src=0x5080144 event=1
		EOF
	done
	printf '%s\n' "sample pid=2000 addr=0x10010 $hitm" round lost "exec name=next" exit
}

seed_recordings() {
	local name=$1 modes=$2 small=(server samples=30 cpus=4 processes=2 threads=4 churn=8 hot=90
				     warm=5 hot_lines=1)

	contention "$name" "" stats+64 stats+76 | synth variable "$modes" script
	contention "$name" "" 0x30010 0x30000 | synth heap "$modes" script pipe=1
	contention "$name" fields=+callchain,identifier 0x10000 0x10008 |
		sed 's/^sample.*/& chain=0x20020,_start+2/' | synth chains "$modes" script pipe=1
	contention "$name" "fields=-time,-phys_addr omit=numa_topology,cache" 0x10000 0x10000 |
		synth old "$modes" script swap=1
	contention "$name" "" stats+24 stats+40 "type=1 period=2000 estimated=1" |
		sed 's/src=0x10668800842/src=0x1e05080022/' | synth timer "$modes" script pipe=1
	synth amd "$modes" "${small[@]}" vendor=amd zstd=1
	synth power "$modes" "${small[@]}" vendor=power swap=1 pipe=1
	synth neoverse "$modes" "${small[@]}" vendor=neoverse
}

seed_c2c() { seed_recordings demo "0 31 65"; }

seed_writers() { seed_recordings '=</a>\x22,\x5c\x1b\x0a\xc3\xa9\xff' "0 2 3"; }

seed_spe() {
	local vendor machine form

	for vendor in neoverse ampereone hip12; do
		synth $vendor "0 1" server vendor=$vendor samples=12 cpus=2 threads=2 processes=1 churn=5 pipe=1
	done
	for machine in cpus=2 spe_version=1 "per_thread=1 fields=-time,-cpu" omit=auxtrace; do
		for form in pipe=1 swap=1; do
			synth "${machine%%=*}-${form%=*}" "0 1 6" script $form <<-EOF
				machine midr=0x410fd4f0 $machine
				spe addr=0x10 events=+l1d,l1d_miss,llc,remote source=0xe count=2
				spe op=branch target=0x20 events=+mispredicted
				round
				switch cpu=1 tid=1001
				spe op=atomic_store addr=0x10 context=0
				aux flags=truncated,partial
				spe op=other
				exit
			EOF
		done
	done
}

# Words of arm64 and powerpc are dense enough to be found by mutation.
seed_insn() {
	seed elf 0 16 <subject
	objcopy -O binary -j .text subject code
	seed text 0 1 2 3 4 8 16 18 <code
}

# prepare_fuzzer TARGET FOLDER: make the seeds there, and go there.
prepare_fuzzer() {
	mkdir -p "$2"/{seeds,corpus}
	cd "$2" || return
	build_subject
	"seed_$1"
}

run_fuzzer() {
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
		"$BUILD/asan/fuzzer" "$@"
}
