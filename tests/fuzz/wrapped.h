#pragma once

#include "tests/fuzz/target.h"

/* A wrapped save must be lossless, and must keep its resource fork through an edit. */
void assert_wrapper_survives(GBytes *bytes);
