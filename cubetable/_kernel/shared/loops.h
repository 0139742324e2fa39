/* Everything that goes into a backend. */
#pragma once

#include "../join/fill_loop.h"
#include "../join/sweep_loop.h"
#include "../near/ball_loop.h"
#include "backend.h"
#include "../search/bounds_loop.h"
#include "../search/search_loop.h"
#include "../twophase/twophase_loop.h"

#define BACKEND(name) \
    {name,         group_of,  run_search,    find_bounds, fill_ball, begin_twophase, \
     run_twophase, find_keys, prepare_start, fill_row,    run_sweep}
