/* `savefs explain` for a described file. */
#pragma once

#include "formats/format.h"

/* As in FormatOps. */
void ksy_explain(const Format *self, const char *const *questions, Explanation *explanation);
