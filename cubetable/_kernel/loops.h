/* Everything that goes into a body. */
#pragma once

#include "ball_loop.h"
#include "body.h"
#include "bounds_loop.h"
#include "search_loop.h"
#include "twophase_loop.h"

#define BODY(name) {name, group_of, run_search, find_bounds, fill_ball, begin_twophase, run_twophase}
