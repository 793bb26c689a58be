/* Which CCCL the peers were compiled with. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* CUB_VERSION: 300600 is 3.6.0. Only a build with the toolkit has it. */
extern const int cccl_version;

#ifdef __cplusplus
}
#endif
