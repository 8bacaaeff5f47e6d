/* `savefs describe` for Gold Miner maps. */
#pragma once

#include "formats/base/bytes.h"

/* A description of the likeliest layout that fits all the maps, with comments on what is in doubt;
 * or NULL if there is none. */
char *infer_description(const Bytes *maps, guint count);
