// SPDX-License-Identifier: GPL-2.0
/*
 * Recordings that end early: perf record was killed, the disk was full, or a
 * copy was interrupted.
 */
#include <byteswap.h>
#include <inttypes.h>
#include <unistd.h>
#include <linux/bitmap.h>
#include <linux/sizes.h>
#include <perf/event.h>
#include "cut-short.h"
#include "data.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "header.h"
#include "symbol_conf.h"

/* Larger than a ring buffer is likely to be. Only the part that is used takes memory. */
#define UNKNOWN_RING_SIZE	SZ_256M

static bool section_fits(const struct perf_header *header, int fd, unsigned int index,
			 u64 file_size)
{
	struct perf_file_section section;

	if (pread(fd, &section, sizeof(section),
		  header->feat_offset + index * sizeof(section)) != sizeof(section))
		return false;

	if (header->needs_swap) {
		section.offset = bswap_64(section.offset);
		section.size = bswap_64(section.size);
	}
	return section.offset <= file_size && section.size <= file_size - section.offset;
}

/* Returns HEADER_FEAT_BITS if there is none. */
static unsigned int first_lost_feature(const struct perf_header *header, int fd, u64 file_size)
{
	unsigned int feat, index = 0;

	for_each_set_bit(feat, header->adds_features, HEADER_FEAT_BITS) {
		if (!section_fits(header, fd, index++, file_size))
			return feat;
	}
	return HEADER_FEAT_BITS;
}

/* Sections are found by counting bits, so only the last ones can be dropped. */
static void drop_features(struct perf_header *header, struct perf_data *data, unsigned int first)
{
	for (unsigned int feat = first; feat < HEADER_FEAT_BITS; feat++) {
		if (!perf_header__has_feat(header, feat))
			continue;

		/* What these say is needed to read the events. */
		if (feat == HEADER_COMPRESSED)
			header->env.comp_mmap_len = UNKNOWN_RING_SIZE;
		else if (feat == HEADER_DIR_FORMAT)
			data->dir.version = PERF_DIR_VERSION;
		else if (feat == HEADER_AUXTRACE)
			symbol_conf.keep_exited_threads = true;

		if (feat == HEADER_OSRELEASE)
			header->env.os_release_lost = true;

		perf_header__clear_feat(header, feat);
	}
}

void perf_header__fit_to_file(struct perf_header *header, struct perf_data *data, u64 file_size)
{
	u64 present = file_size > header->data_offset ? file_size - header->data_offset : 0;
	unsigned int first_lost = 0;

	if (!header->data_size) {
		/* The size is written last. The caller has warned of this. */
		header->data_size = present;
	} else if (header->data_size > present) {
		pr_warning("WARNING: %s is cut short: it has %" PRIu64 " of %" PRIu64
			   " bytes of events (%.1f%%).\n",
			   data->file.path, present, header->data_size,
			   100.0 * present / header->data_size);
		header->data_size = present;
	} else {
		first_lost = first_lost_feature(header, perf_data__fd(data), file_size);
		if (first_lost < HEADER_FEAT_BITS)
			pr_warning("WARNING: %s is cut short: it has all events, but not all that describes the machine.\n",
				   data->file.path);
	}

	data->cut_short = first_lost < HEADER_FEAT_BITS;
	drop_features(header, data, first_lost);
}

bool evlist__lost_formats(struct evlist *evlist, struct perf_header *header,
			  struct perf_data *data)
{
	struct evsel *evsel;

	if (!data->cut_short || perf_header__has_feat(header, HEADER_TRACING_DATA))
		return false;

	evlist__for_each_entry(evlist, evsel) {
		if (evsel->core.attr.type == PERF_TYPE_TRACEPOINT) {
			pr_err("%s ends before the formats of its tracepoints, and cannot be read.\n",
			       data->file.path);
			return true;
		}
	}
	return false;
}

bool perf_event__cut_short(const union perf_event *event, u64 left, bool needs_swap)
{
	u32 type;
	u16 size;

	if (left < sizeof(event->header))
		return true;

	type = needs_swap ? bswap_32(event->header.type) : event->header.type;
	size = needs_swap ? bswap_16(event->header.size) : event->header.size;
	if (size > left)
		return true;

	/* The trace follows this event and is not part of its size. */
	if (type != PERF_RECORD_AUXTRACE || size < sizeof(event->auxtrace))
		return false;
	return (needs_swap ? bswap_64(event->auxtrace.size) : event->auxtrace.size) > left - size;
}
