/* From the text of a `.ksy` file to a Description. */
#pragma once

#include "formats/ksy/model.h"

/* NULL with the first problem, which has its line. */
Description *description_load(const char *file_name, Text text, Problem **problem);
