// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "debug.h"
#include "output-file.h"

static char *unfinished;

static void remove_unfinished(int sig)
{
	if (unfinished)
		unlink(unfinished);
	signal(sig, SIG_DFL);
	raise(sig);
}

static void remove_when_killed(char *name)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM, SIGXFSZ };

	unfinished = name;
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		sighandler_t handler = signal(signals[i], remove_unfinished);

		/* Any other way of handling it does not end the program here. */
		if (handler != SIG_DFL)
			signal(signals[i], handler);
	}
}

static FILE *open_temporary(struct output_file *file, const struct stat *earlier)
{
	FILE *fp;

	/* A symbolic link stays, and leads to the new file. */
	file->target = earlier ? realpath(file->name, NULL) : strdup(file->name);
	if (!file->target || (earlier && access(file->target, W_OK)))
		return NULL;

	if (asprintf(&file->temporary, "%s.%d.tmp", file->target, getpid()) < 0) {
		file->temporary = NULL;
		return NULL;
	}

	fp = fopen(file->temporary, "wxe");
	if (!fp)
		return NULL;

	if (earlier)
		fchmod(fileno(fp), earlier->st_mode & 0777);
	remove_when_killed(file->temporary);
	return fp;
}

static int fail(struct output_file *file, int err)
{
	errno = -err;
	pr_err("Cannot write %s: %m\n", file->name);
	return err;
}

int output_file__open(struct output_file *file, const char *name, int input_fd)
{
	struct stat st, input;
	int err;

	*file = (struct output_file) { .name = name };
	if (!stat(name, &st) && !fstat(input_fd, &input) && S_ISREG(st.st_mode) &&
	    st.st_dev == input.st_dev && st.st_ino == input.st_ino) {
		pr_err("Cannot write %s: it is the input\n", name);
		return -EINVAL;
	}

	if (!strcmp(name, "-"))
		file->fp = stdout;
	else if (stat(name, &st))
		file->fp = open_temporary(file, NULL);
	else
		file->fp = S_ISREG(st.st_mode) ? open_temporary(file, &st) : fopen(name, "we");
	if (file->fp)
		return 0;

	err = -errno;
	zfree(&file->target);
	zfree(&file->temporary);
	return fail(file, err);
}

int output_file__close(struct output_file *file, int err)
{
	int write_err = 0;

	if (fflush(file->fp) || ferror(file->fp))
		write_err = -errno ?: -EIO;
	if (file->fp != stdout && fclose(file->fp) && !write_err)
		write_err = -errno;

	if (file->temporary) {
		if (!err && !write_err && rename(file->temporary, file->target))
			write_err = -errno;
		if (err || write_err)
			unlink(file->temporary);
		unfinished = NULL;
	}

	zfree(&file->target);
	zfree(&file->temporary);
	return write_err ? fail(file, write_err) : err;
}
