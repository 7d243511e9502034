# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What every build of perf has in common.

# For builds that only run tests: unoptimised, with no event tables, BPF or Python.
QUICK_PERF=(DEBUG=1 NO_JEVENTS=1 NO_LIBBPF=1 NO_LIBPYTHON=1 NO_LIBPFM4=1)

CLANG='clang-19'
command -v $CLANG >/dev/null || CLANG=clang

# perf_make NAME ARGUMENT...: run perf's make, with its output in $BUILD/obj/NAME.
perf_make() (
	obj=$BUILD/obj/$1
	# These belong to our own Makefile, but perf's would obey them too.
	unset ARCH DESTDIR PREFIX VERSION
	lock "$obj/.lock"
	# perf's libraries do not find fixdep by themselves, and without it the paths
	# that ccache rewrites would hide their header dependencies from make.
	PATH=/usr/lib/ccache:$PATH make -C "$BUILD/linux/tools/perf" -f Makefile.perf \
		--no-print-directory -j"$JOBS" O="$obj" PYTHON=/usr/bin/python3 CLANG="$CLANG" \
		NO_LIBLLVM=1 NO_RUST=1 NO_JVMTI=1 NO_SHELLCHECK=1 fixdep="$obj/fixdep" "${@:2}"
)

# perf_cross_make NAME ARCH TRIPLET [DEB_ARCH]: a static $BUILD/obj/NAME/perf. With
# DEB_ARCH it has that architecture's libdw, and otherwise no optional library.
perf_cross_make() (
	if [ -n "${4:-}" ]; then
		# shellcheck source=scripts/apt.sh
		. "$ROOT/scripts/apt.sh"
		libraries=$CACHE/downloads/libdw-$4
		unpack_debian_packages "$libraries" "$4" lib{dw,elf,lzma,bz2,zstd}-dev zlib1g-dev
		export PKG_CONFIG_LIBDIR=$libraries/usr/lib/$3/pkgconfig
		options=(EXTRA_CFLAGS="-g0 -isystem $libraries/usr/include" PKG_CONFIG=pkg-config
			LDFLAGS="-static -L$libraries/usr/lib/$3")
	else
		options=(EXTRA_CFLAGS=-g0 PKG_CONFIG=false LDFLAGS=-static NO_{LIBELF,LIBDW,ZLIB}"=1")
	fi
	perf_make "$1" "${QUICK_PERF[@]}" ARCH="$2" CROSS_COMPILE="$3-" "${options[@]}" \
		NO_{LIBTRACEEVENT,SLANG,LIBNUMA,LIBZSTD,LZMA,CAPSTONE,DEMANGLE,SDT}=1 "$BUILD/obj/$1/perf"
)
