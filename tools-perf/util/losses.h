/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_LOSSES_H
#define __PERF_LOSSES_H

#include <stdbool.h>

#define LOSSES_TEXT_SIZE	256

struct evlist;
struct perf_session;

/* Whether anything was lost while recording. If so, @text says what share, in sentences. */
bool evlist__describe_losses(struct evlist *evlist, char text[LOSSES_TEXT_SIZE]);
void perf_session__warn_of_losses(struct perf_session *session);

#endif /* __PERF_LOSSES_H */
