# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Build the programs of the corpus, and make recordings for them.

corpus_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# corpus_build OUT SOURCE CROSS_COMPILE [FLAG]...
corpus_build() {
	local out=$1 source=$2 cross=$3 harness
	local -a cc=("${cross}gcc" -O2 -g -pthread "-Wl,--build-id")
	shift 3

	# An atomic is then an instruction, not a call.
	[[ ${cross:-$(uname -m)} != aarch64* ]] || cc+=(-march=armv8.1-a)

	harness=$(dirname "$out")/${cross}harness.o
	[[ $* != *-DTRACE* ]] || harness=${harness%.o}-trace.o
	[ -e "$harness" ] || "${cc[@]}" "$@" -c "$corpus_dir/harness.c" -o "$harness" || return
	"${cc[@]}" "$@" "$corpus_dir/$source" "$harness" -o "$out"
}

# corpus_trace OUT SOURCE [FLAG]...: run it natively, for OUT.symbols and OUT.trace.
corpus_trace() {
	local out=$1 source=$2
	shift 2

	corpus_build "$out.traced" "$source" "" -DTRACE -no-pie -O0 -g0 "$@" &&
		nm -S -t d "$out.traced" >"$out.symbols" &&
		"$out.traced" >"$out.trace"
}

# corpus_record DATA BINARY SOURCE CROSS_COMPILE TRACE VENDOR [SEED] [SAMPLES]
corpus_record() {
	local data=$1 binary=$2 source=$3 cross=$4 trace=$5 vendor=$6

	[ -e "$binary.code" ] ||
		"${cross}objdump" -dl --no-show-raw-insn "$binary" >"$binary.code" || return
	awk -v vendor="$vendor" -v binary="$binary" -v source="$source" -v seed="${7:-1}" \
	    -v samples="${8:-3000}" -f "$corpus_dir/coherence.awk" \
	    "$binary.code" "$trace.symbols" "$trace.trace" >"$data.script" &&
		perf test -w synth script in="$data.script" out="$data"
}

# From a JSON report, "verdict|members" of the top line. gcc spells long as "long int".
corpus_answer() {
	jq -r '
		if .contention then
			.lines[0] | .verdict + "|" +
			(.accesses | unique_by(.offset) | map(.path // "?") | join(","))
		else
			"none"
		end' | sed 's/long int/long/g'
}
