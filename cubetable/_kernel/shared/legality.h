/* Whether a packed cube could be solved. */
#pragma once

#include "tables.h"

/* The parity of the corners' order, and so of every solution's quarter turns. */
unsigned corner_parity(const uint8_t *cube);
bool is_legal(const uint8_t *cube);
