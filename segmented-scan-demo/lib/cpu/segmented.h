/* What the files of the CPU backend share. */
#pragma once

#include "common/lib/cpu_chunks.h"
#include "lib/segmented_job.h"

enum { CHUNK_ITEMS = UPSW_CHUNK_BYTES / sizeof(upsw_wide_item) };
