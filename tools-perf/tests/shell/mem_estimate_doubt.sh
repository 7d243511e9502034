#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf c2c claims no more than timer samples show
# sanitize

# shellcheck source=lib/mem_check.sh
. "$(dirname "$0")/lib/mem_check.sh"

if ! reason=$(perf mem record --estimate -o "$data" -- true 2>&1); then
	echo "Skip: ${reason##*$'\n'}"
	exit 2
fi
if [ "$(uname -m)" != x86_64 ] || ! cc -O1 -g -pthread -x c -o "$tmp/program" - <<-'END'
	#define _GNU_SOURCE
	#include <pthread.h>
	#include <semaphore.h>
	#include <sys/mman.h>
	#include <time.h>
	#include <unistd.h>

	struct { long a, b; } __attribute__((aligned(64))) pair;
	__thread long own;
	sem_t turn[2];
	char mode;

	static void work(long *counter, long ms)
	{
		struct timespec now;
		long end = 0;

		do {
			clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
			now.tv_nsec += now.tv_sec * 1000000000;
			end = end ?: now.tv_nsec + ms * 1000000;
			/* The nop keeps what follows the access from being a jump's target. */
			for (int i = 0; i < (mode == 'l' ? 5000 : 50000); i++)
				asm volatile("lock incq %0; nop" : "+m"(*counter));
			for (int i = 0; mode == 'l' && i < 50000; i++)
				asm volatile("lock incq %fs:own@tpoff");
		} while (now.tv_nsec < end);
	}

	static void *thread(void *second)
	{
		cpu_set_t cpus = {};
		long local = 0;

		CPU_SET(!!second, &cpus);
		sched_setaffinity(0, sizeof(cpus), &cpus);
		for (int i = 0; i < 40; i++) {
			if (mode == 't')
				sem_wait(&turn[!!second]);
			work(mode == 'l' ? &local : second ? &pair.b : &pair.a, 6);
			sem_post(&turn[!second]);
		}
		return NULL;
	}

	int main(int argc, char **argv)
	{
		void *page = (void *)((long)work & -4096);
		pthread_t other;

		mode = argv[1][0];
		if (mode == 'w') {
			mprotect(page, 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
			mprotect(page, 4096, PROT_READ | PROT_EXEC);
		}
		if (mode == 'd' || mode == 'g')
			unlink(argv[0]);
		if (mode == 'g') {
			work(&pair.a, 20);
			return 0;
		}
		sem_init(&turn[0], 0, 1);
		sem_init(&turn[1], 0, 0);
		pthread_create(&other, NULL, thread, &other);
		thread(NULL);
		return pthread_join(other, NULL);
	}
END
then
	echo "Skip: needs x86_64 and a C compiler"
	exit 2
fi

# record MODE: to $tmp/MODE, with the messages in $tmp/log.
record() {
	cp "$tmp/program" "$tmp/copy"
	perf c2c record --estimate -u --no-bpf-event -N -o "$tmp/$1" -- \
		"$tmp/copy" "$1" 2>"$tmp/log"
}

has_addresses() {
	perf script -i "$tmp/$1" -F addr,ip,dso |
		awk '/\/copy/ && $1 != "0" { n++ } END { print n ? "yes" : "no" }'
}

report() {
	perf c2c report --stdio -i "$tmp/$1" 2>&1
}

record p
expect "The plain program has addresses" yes "$(has_addresses p)"
record w
expect "Code that was writable has none" no "$(has_addresses w)"
record d
expect "A deleted program is read while it runs" yes "$(has_addresses d)"
record g
expect "One that is gone by then is named" yes \
	"$(grep -q 'No addresses for samples in .*/copy' "$tmp/log" && echo yes || has_addresses g)"

record t
expect "Threads that take turns" "" "$(report t | grep '^#[0-9]* *false sharing')"

record l
expect "Mostly unattributed" "No verdict" "$(report l | grep -o '^No verdict\|^Found no')"
expect "That does not pass --fail-above" 2 \
	"$(perf c2c report -i "$tmp/l" --fail-above 5 >/dev/null 2>&1; echo $?)"
if report p | grep -q '^#1 *false sharing'; then
	expect "The headline" 1 "$(report p | grep -c '^Accesses to 1 shared cache line take')"
	expect "Unattributed is not fixed" unclear \
		"$(perf c2c diff "$tmp/p" "$tmp/l" | awk '/false sharing/ { print $1 }')"
else
	echo "The headline and the diff [Skipped: two threads did not run in parallel]"
fi

expect "-t is not ignored in silence" 1 \
	"$(perf mem -t store record --estimate -o "$data" -- true 2>&1 | grep -c 'Both loads and')"
exit $err
