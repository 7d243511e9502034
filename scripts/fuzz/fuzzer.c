// SPDX-License-Identifier: GPL-2.0
/*
 * usage: fuzzer TARGET [LIBFUZZER-ARGUMENT...]
 *        fuzzer TARGET blind ROUNDS SEED...
 */
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/build-id.h"
#include "util/debug.h"
#include "util/symbol.h"
#include "util/util.h"
#include "fuzzer.h"

/* Of CPU time. libFuzzer's own limit goes by the clock, so a busy machine would trip it. */
#define SECONDS_PER_INPUT	10

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run)(const u8 *data, size_t size));
int __wrap_main(int argc, char **argv);

static const struct target {
	const char	*name;
	void		(*run)(const u8 *data, size_t size, u8 mode);
} targets[] = {
	{ "c2c", fuzz_c2c },
	{ "insn", fuzz_insn },
	{ "spe", fuzz_spe },
	{ "writers", fuzz_writers },
}, *target;

static char *output;
static size_t output_size;

const char *as_file(const u8 *data, size_t size)
{
	static char path[32];
	static int fd;

	if (!fd) {
		fd = memfd_create("input", 0);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, size) || pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

FILE *open_output(void)
{
	return open_memstream(&output, &output_size);
}

void close_output(FILE *fp, oracle_fn oracle)
{
	fclose(fp);
	assert(strlen(output) == output_size);
	if (oracle)
		oracle(output);
	free(output);
}

static void took_too_long(int signal __maybe_unused)
{
	abort();
}

/* "ulimit -St" has been reached. This has libFuzzer stop after the current input. */
static void finish(int signal __maybe_unused)
{
	raise(SIGUSR1);
}

static int run(const u8 *data, size_t size)
{
	struct itimerval limit = { .it_value.tv_sec = SECONDS_PER_INPUT }, none = {};

	setitimer(ITIMER_PROF, &limit, NULL);
	if (size)
		target->run(data, size - 1, data[size - 1]);
	setitimer(ITIMER_PROF, &none, NULL);
	return 0;
}

/*
 * Coverage varies with threads and addresses, so libFuzzer's inputs differ from
 * run to run. These do not. The latest is left in the file "input".
 */
static int run_blindly(int rounds, char **paths)
{
	int fd = open("input", O_WRONLY | O_CREAT, 0666);

	for (unsigned int nr = 0; *paths; paths++) {
		static u8 seed[1 << 16];
		FILE *fp = fopen(*paths, "r");
		size_t size = fp ? fread(seed, 1, sizeof(seed), fp) : 0;

		assert(size && feof(fp) && !fclose(fp));
		for (int round = 0; round < rounds; round++) {
			u8 *input = memdup(seed, size);

			if (round)
				mutate_blindly(input, size, nr++);
			assert(!ftruncate(fd, size) && pwrite(fd, input, size, 0) == (ssize_t)size);
			run(input, size);
			free(input);
		}
	}
	return 0;
}

int __wrap_main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(targets); i++) {
		if (!strcmp(argv[1], targets[i].name))
			target = &targets[i];
	}
	if (!target || !setlocale(LC_CTYPE, "C.UTF-8")) {
		fputs("usage: fuzzer c2c|insn|spe|writers [LIBFUZZER-ARGUMENT...]\n", stderr);
		return 2;
	}

	perf_debug_setup();
	page_size = sysconf(_SC_PAGE_SIZE);
	/* The files that a recording names are looked for here, and on no server. */
	symbol_conf.symfs = "symfs";
	set_buildid_dir("symfs");
	unsetenv("DEBUGINFOD_URLS");
	signal(SIGPROF, took_too_long);
	signal(SIGXCPU, finish);

	if (argc > 4 && !strcmp(argv[2], "blind"))
		return run_blindly(atoi(argv[3]), argv + 4);

	argv[1] = argv[0];
	argv++;
	argc--;
	return LLVMFuzzerRunDriver(&argc, &argv, run);
}
