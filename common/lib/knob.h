#pragma once
#include <stdlib.h>
#define KNOB(name, usual) (getenv(#name) ? atoi(getenv(#name)) : (usual))
