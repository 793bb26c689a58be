/* The calls on ids, as plain loops over host arrays. An id that is too large leaves its item out.
 */
#pragma once

#include "scan.h"

void reference_reduce_by_id(upsw_array ids, size_t width, upsw_array in, upsw_array out,
                            upsw_op op);
void reference_count_ids(upsw_array ids, upsw_array counts);
void reference_group(upsw_array ids, size_t groups, upsw_array order, upsw_array offsets);
