/* The body for AVX2 or NEON. Only this file is compiled for those instructions. */
#include "body.h"

#if defined(HAVE_AVX2_BODY)
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,bmi,bmi2")
#endif

#define BODY_AVX2
#include "loops.h"

const Body VECTOR_BODY = BODY("avx2");

#if defined(__clang__)
#pragma clang attribute pop
#endif

#elif defined(HAVE_NEON_BODY)
#define BODY_NEON
#include "loops.h"

const Body VECTOR_BODY = BODY("neon");
#endif
