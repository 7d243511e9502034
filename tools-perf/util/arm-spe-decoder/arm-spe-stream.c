// SPDX-License-Identifier: GPL-2.0
/*
 * Each stream has a small ring of batches of records. Whoever marks the stream
 * busy owns its decoder and the next free batch: a thread of the pool, or the
 * reader itself if it finds the ring empty and nobody at work on it.
 *
 * A file is read through a window and not mapped, since the pages around a
 * position in each of hundreds of streams would all count as resident.
 */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/zalloc.h>

#include "../debug.h"
#include "../mutex.h"
#include "arm-spe-stream.h"

#define NR_BATCHES	4
/* Decoded ahead, over all the streams. */
#define POOL_RECORDS	(128 * 1024)
#define MIN_BATCH	32U
#define MAX_BATCH	512U
#define BYTES_PER_RECORD 64
/* One reader cannot keep more threads than this busy. */
#define AUTO_THREADS	3
#define MAX_THREADS	64

struct arm_spe_pool {
	/* Guards the pool, and what a stream has under "shared". */
	struct mutex		lock;
	struct cond		work;
	struct cond		filled;
	struct list_head	streams;
	/* Streams with room for more records, the most urgent first. */
	struct list_head	wanting;
	bool			exiting;
	bool			damaged;
	u32			ignored_addrs;
	u32			warned_addrs;

	bool			(*stop)(void);
	unsigned int		batch_size;
	int			nr_threads;
	pthread_t		threads[MAX_THREADS];
};

struct piece {
	struct list_head	list;
	/* NULL if it is in the file. */
	unsigned char		*data;
	int			fd;
	off_t			offset;
	u64			size;
};

struct arm_spe_stream {
	/* The reader's: what is left of the batch that it holds, if any. */
	const struct arm_spe_record *next;
	const struct arm_spe_record *end;

	struct arm_spe_pool	*pool;
	struct list_head	list;
	struct arm_spe_record	*records;

	/* Shared. */
	struct list_head	wanting;
	struct list_head	pieces;
	unsigned int		lengths[NR_BATCHES];
	unsigned int		nr_filled;
	unsigned int		nr_released;
	bool			busy;
	bool			dry;
	int			error;

	/* The busy thread's. */
	struct arm_spe_decoder	*decoder;
	struct piece		*piece;
	u64			pos;
	unsigned char		*window;
	int			read_error;
};

static void piece__delete(struct piece *piece)
{
	if (piece)
		free(piece->data);
	free(piece);
}

static size_t window_size(const struct arm_spe_pool *pool)
{
	return pool->batch_size * BYTES_PER_RECORD;
}

static bool next_piece(struct arm_spe_stream *stream)
{
	piece__delete(stream->piece);
	stream->pos = 0;

	mutex_lock(&stream->pool->lock);
	stream->piece = list_first_entry_or_null(&stream->pieces, struct piece, list);
	if (stream->piece)
		list_del(&stream->piece->list);
	mutex_unlock(&stream->pool->lock);

	return stream->piece;
}

static int read_window(struct arm_spe_stream *stream, struct arm_spe_buffer *buffer)
{
	struct piece *piece = stream->piece;
	off_t offset = piece->offset + stream->pos;
	/* An alignment packet goes by the address, so keep that of the file. */
	unsigned char *start = stream->window +
			       ((u64)offset - (uintptr_t)stream->window) % ARM_SPE_PKT_MAX_SZ;
	size_t want = min_t(u64, window_size(stream->pool), piece->size - stream->pos);
	size_t got = 0;

	while (got < want) {
		ssize_t n = pread(piece->fd, start + got, want - got, offset + got);

		if (n > 0) {
			got += n;
		} else if (!n) {
			/* The file was cut short. */
			piece->size = stream->pos + got;
			break;
		} else if (errno != EINTR) {
			stream->read_error = -errno;
			return stream->read_error;
		}
	}

	buffer->buf = start;
	buffer->len = got;
	return 0;
}

static int get_trace(struct arm_spe_buffer *buffer, void *data)
{
	struct arm_spe_stream *stream = data;

	stream->pos -= buffer->len;
	buffer->len = 0;

	while (!buffer->len && !stream->pool->stop()) {
		if (!stream->piece || stream->pos == stream->piece->size) {
			if (!next_piece(stream))
				break;
		}

		if (stream->piece->data) {
			buffer->buf = stream->piece->data;
			buffer->len = stream->piece->size;
		} else if (read_window(stream, buffer)) {
			return stream->read_error;
		}
		stream->pos += buffer->len;
		buffer->more = stream->pos < stream->piece->size;
	}
	return 0;
}

static struct arm_spe_record *batch(struct arm_spe_stream *stream, unsigned int nr)
{
	return stream->records + nr % NR_BATCHES * stream->pool->batch_size;
}

static unsigned int room(const struct arm_spe_stream *stream)
{
	if (stream->busy || stream->dry || stream->error)
		return 0;
	return NR_BATCHES - (stream->nr_filled - stream->nr_released);
}

/* Decode one batch. The lock is dropped meanwhile. */
static void fill(struct arm_spe_pool *pool, struct arm_spe_stream *stream)
	EXCLUSIVE_LOCKS_REQUIRED(pool->lock)
{
	struct arm_spe_record *records = batch(stream, stream->nr_filled);
	const unsigned int size = pool->batch_size;
	bool damaged = false;
	unsigned int nr = 0;
	int ret;

	list_del_init(&stream->wanting);
	stream->busy = true;
	mutex_unlock(&pool->lock);

	do {
		ret = arm_spe_decode(stream->decoder);
		if (ret > 0)
			records[nr++] = stream->decoder->record;
		else if (ret == -EBADMSG)
			damaged = true;
		else
			break;
	} while (nr < size);

	mutex_lock(&pool->lock);
	if (nr)
		stream->lengths[stream->nr_filled++ % NR_BATCHES] = nr;
	stream->busy = false;
	/* A piece may have come since the decoder last looked. */
	stream->dry = !ret && (list_empty(&stream->pieces) || pool->stop());
	stream->error = stream->read_error;
	pool->damaged |= damaged;
	pool->ignored_addrs |= stream->decoder->ignored_addrs;
}

static void *worker(void *arg)
{
	struct arm_spe_pool *pool = arg;
	struct arm_spe_stream *stream;

	mutex_lock(&pool->lock);
	while (!pool->exiting) {
		stream = list_first_entry_or_null(&pool->wanting, struct arm_spe_stream, wanting);
		if (!stream) {
			cond_wait(&pool->work, &pool->lock);
			continue;
		}

		fill(pool, stream);
		cond_signal(&pool->filled);
		if (room(stream))
			list_add(&stream->wanting, &pool->wanting);
	}
	mutex_unlock(&pool->lock);
	return NULL;
}

/* Waking a thread costs as much as many records, so wait until it has enough to do. */
static void want_more(struct arm_spe_stream *stream)
{
	if (room(stream) < NR_BATCHES / 2)
		return;
	list_move(&stream->wanting, &stream->pool->wanting);
	cond_signal(&stream->pool->work);
}

/* Only the reader may print: it owns the screen. */
static void warn(struct arm_spe_pool *pool)
{
	u32 addrs = pool->ignored_addrs & ~pool->warned_addrs;

	if (pool->damaged)
		pr_warning_once("Arm SPE: the trace is damaged, some records are incomplete\n");
	if (addrs)
		pr_warning("Arm SPE: ignoring unknown address packets, index mask %#x\n", addrs);
	pool->warned_addrs |= addrs;
}

static int next_batch(struct arm_spe_stream *stream)
{
	struct arm_spe_pool *pool = stream->pool;
	int ret = 1;

	mutex_lock(&pool->lock);
	if (stream->next)
		stream->nr_released++;
	stream->next = NULL;
	stream->end = NULL;

	while (stream->nr_released == stream->nr_filled && ret > 0) {
		if (stream->busy)
			cond_wait(&pool->filled, &pool->lock);
		else if (room(stream))
			fill(pool, stream);
		else
			ret = stream->error;
	}

	if (ret > 0) {
		stream->next = batch(stream, stream->nr_released);
		stream->end = stream->next + stream->lengths[stream->nr_released % NR_BATCHES];
		want_more(stream);
	}
	warn(pool);
	mutex_unlock(&pool->lock);
	return ret;
}

int arm_spe_stream__next(struct arm_spe_stream *stream, const struct arm_spe_record **record)
{
	if (stream->next == stream->end) {
		int ret = next_batch(stream);

		if (ret <= 0) {
			*record = NULL;
			return ret;
		}
	}
	*record = stream->next++;

	/* Another CPU wrote them, and the reader may visit many streams in between. */
	__builtin_prefetch((const char *)stream->next + 64);
	__builtin_prefetch((const char *)stream->next + 128);
	return 1;
}

static int add_piece(struct arm_spe_stream *stream, const struct piece *from)
{
	struct piece *piece = malloc(sizeof(*piece));

	if (!piece) {
		free(from->data);
		return -ENOMEM;
	}
	*piece = *from;

	mutex_lock(&stream->pool->lock);
	list_add_tail(&piece->list, &stream->pieces);
	stream->dry = false;
	want_more(stream);
	mutex_unlock(&stream->pool->lock);
	return 0;
}

int arm_spe_stream__add_file(struct arm_spe_stream *stream, int fd, off_t offset, u64 size)
{
	return add_piece(stream, &(struct piece) { .fd = fd, .offset = offset, .size = size });
}

int arm_spe_stream__add_memory(struct arm_spe_stream *stream, void *data, size_t size)
{
	return add_piece(stream, &(struct piece) { .data = data, .size = size });
}

static void stream__delete(struct arm_spe_stream *stream)
{
	struct piece *piece, *tmp;

	list_for_each_entry_safe(piece, tmp, &stream->pieces, list)
		piece__delete(piece);
	piece__delete(stream->piece);
	arm_spe_decoder_free(stream->decoder);
	free(stream->window);
	free(stream->records);
	free(stream);
}

struct arm_spe_stream *arm_spe_stream__new(struct arm_spe_pool *pool)
{
	struct arm_spe_stream *stream = zalloc(sizeof(*stream));
	struct arm_spe_params params = { .get_trace = get_trace, .data = stream };

	if (!stream)
		return NULL;

	stream->pool = pool;
	stream->dry = true;
	INIT_LIST_HEAD(&stream->wanting);
	INIT_LIST_HEAD(&stream->pieces);
	stream->decoder = arm_spe_decoder_new(&params);
	stream->window = malloc(window_size(pool) + ARM_SPE_PKT_MAX_SZ);
	stream->records = malloc(NR_BATCHES * pool->batch_size * sizeof(*stream->records));
	if (!stream->decoder || !stream->window || !stream->records) {
		stream__delete(stream);
		return NULL;
	}

	list_add(&stream->list, &pool->streams);
	return stream;
}

static int spare_cpus(void)
{
	cpu_set_t cpus;

	/* It fails on a machine with more CPUs than the set has bits. */
	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return AUTO_THREADS;
	return min(CPU_COUNT(&cpus) - 1, AUTO_THREADS);
}

struct arm_spe_pool *arm_spe_pool__new(int nr_threads, unsigned int nr_streams, bool (*stop)(void))
{
	struct arm_spe_pool *pool = zalloc(sizeof(*pool));
	unsigned int share = POOL_RECORDS / NR_BATCHES / (nr_streams ?: 1);
	sigset_t all, old;

	if (!pool)
		return NULL;

	mutex_init(&pool->lock);
	cond_init(&pool->work);
	cond_init(&pool->filled);
	INIT_LIST_HEAD(&pool->streams);
	INIT_LIST_HEAD(&pool->wanting);
	pool->stop = stop;
	pool->batch_size = share < MIN_BATCH ? MIN_BATCH : min(share, MAX_BATCH);

	/* Signals are for the reader. It also does the work of a thread that fails to start. */
	nr_threads = nr_threads < 0 ? spare_cpus() : min(nr_threads, MAX_THREADS);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	while (pool->nr_threads < nr_threads &&
	       !pthread_create(&pool->threads[pool->nr_threads], NULL, worker, pool))
		pool->nr_threads++;
	pthread_sigmask(SIG_SETMASK, &old, NULL);

	return pool;
}

void arm_spe_pool__delete(struct arm_spe_pool *pool)
{
	struct arm_spe_stream *stream, *tmp;

	if (!pool)
		return;

	mutex_lock(&pool->lock);
	pool->exiting = true;
	cond_broadcast(&pool->work);
	mutex_unlock(&pool->lock);
	while (pool->nr_threads)
		pthread_join(pool->threads[--pool->nr_threads], NULL);

	list_for_each_entry_safe(stream, tmp, &pool->streams, list)
		stream__delete(stream);
	cond_destroy(&pool->filled);
	cond_destroy(&pool->work);
	mutex_destroy(&pool->lock);
	free(pool);
}
