/* What the pattern table keeps of the edges, in the form that one byte comparison gives. */
#pragma once

#include "tables.h"

typedef struct {
    /* Bits 0-5: which of slots 0-5 hold a piece of slice 0. Bits 6-11: of slice 1. Bits 16-27: the same for 6-11. */
    uint32_t flags;
    uint32_t flips; /* a bit a slot for the first MAX_KEPT_FLIPS slots; the rest means nothing */
} EdgePattern;
