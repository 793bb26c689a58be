// Compiled as the peers are, so it sees their headers.
#include "version.h"

#include <cub/version.cuh>

const int cccl_version = CUB_VERSION;
