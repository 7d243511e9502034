# SPDX-License-Identifier: GPL-2.0
# The only entry point: a thin layer over scripts/, which read the variables
# from the environment. "make help" prints the lines that start with ##.

ARCH ?= x86_64
MAKEFLAGS += --no-print-directory

.NOTPARALLEL:
.SILENT:
.PHONY: help demo test perf kernel kselftest install deb dist apply export lint \
	stock bench fuzz test-upstream each-patch portability test-install clean

# $(call prepare,GROUPS): the packages that a target needs, then the tree.
prepare = scripts/install-packages $(1) && scripts/apply

help:
	sed -n 's/^## \{0,1\}//p' Makefile

## make demo [DATA=file]   build perf, find and fix false sharing in a small program, or report DATA
demo:
	test -z "$$DATA" || test -r "$$DATA" || { echo "error: cannot read $$DATA" >&2; exit 1; }
	$(call prepare,perf)
	scripts/build-perf >&2
	scripts/demo

## make test [STAGES=...]  run lint, perf's tests, the project's checks and the kselftests
test:
	$(call prepare,test)
	scripts/test $(STAGES)

## make perf               build the patched perf as build/perf
perf:
	$(call prepare,perf)
	scripts/build-perf

## make kernel             build the patched guest kernel for ARCH
kernel:
	$(call prepare,kernel-$(ARCH))
	scripts/build-kernel

## make kselftest          boot it in QEMU, and run KUnit and the selftests (or TESTS=...)
kselftest:
	$(call prepare,guest-$(ARCH))
	scripts/build-kernel
	scripts/build-guest
	scripts/kselftest

## make install            install perf, its manual and completion in PREFIX (/usr/local)
install:
	$(call prepare,install)
	scripts/install

## make deb                build a package that installs beside the distribution's perf
deb:
	$(call prepare,deb)
	scripts/build-deb

## make dist               pack the series and its cover letter
dist:
	scripts/dist

##
## make apply              make build/linux a git tree with the series applied
apply:
	$(call prepare,source)

## make export             rewrite patches/ and the whole-file folders from build/linux
export:
	$(call prepare,source)
	scripts/export

## make lint               run checkpatch, shellcheck, sparse and W=1
lint:
	$(call prepare,lint)
	scripts/test lint lint-kernel

## make stock              build the unpatched perf as build/stock/perf
stock:
	$(call prepare,perf)
	scripts/build-stock-perf

## make bench [BENCH=...]  measure the patched perf against stock
bench:
	$(call prepare,bench)
	scripts/build-perf >&2
	scripts/build-stock-perf >&2
	scripts/bench-all $(BENCH)

## make fuzz [TARGETS=...] fuzz what takes outside bytes, for CPU_SECONDS (1800) each
fuzz:
	$(call prepare,fuzz)
	scripts/build-sanitized-perf asan
	scripts/fuzz/run

## make test-upstream      fail on any of upstream's perf tests that only stock passes
test-upstream: perf stock
	scripts/test-upstream

## make each-patch         check that the series builds at every patch
each-patch:
	$(call prepare,test)
	scripts/build-each-patch

## make portability        build with clang, for four more targets, with defconfig, and the docs
portability:
	$(call prepare,portability)
	scripts/portability

## make test-install       follow the README in a fresh Debian, as root and as a user
test-install:
	scripts/install-packages test-install
	scripts/test-install

## make clean              remove what was built; keeps build/linux and the caches
clean:
	scripts/clean

##
## ARCH=x86_64|arm64|powerpc  the guest
## LINUX=tree|tarball         your own source, in place of the download; never modified
## BUILD=folder               where to work (build)
## JOBS=n                     parallel jobs (one a CPU)
