/* The backend for AVX2 or NEON. Only this file is compiled for those instructions. */
#include "backend.h"

#if defined(HAVE_AVX2_BACKEND)
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,bmi,bmi2")
#endif

#define BACKEND_AVX2
#include "loops.h"

const Backend VECTOR_BACKEND = BACKEND("avx2");

#if defined(__clang__)
#pragma clang attribute pop
#endif

#elif defined(HAVE_NEON_BACKEND)
#define BACKEND_NEON
#include "loops.h"

const Backend VECTOR_BACKEND = BACKEND("neon");
#endif
