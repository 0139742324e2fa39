/* The backend that runs anywhere, and the test for the other. Nothing here may use an optional instruction. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("O2") /* -O3 would unroll every loop over the pieces, and double the time to install */
#endif

#include "loops.h"

const Backend PORTABLE_BACKEND = BACKEND("portable");

const Backend *vector_backend(void) {
#if defined(HAVE_NEON_BACKEND)
    return &VECTOR_BACKEND;
#elif !defined(HAVE_AVX2_BACKEND)
    return NULL;
#elif defined(_MSC_VER)
    enum { OSXSAVE = 1 << 27, SSE_AND_AVX_STATE = 6, BMI_AVX2_BMI2 = 1 << 3 | 1 << 5 | 1 << 8 };
    int highest[4], basic[4], extended[4];
    __cpuid(highest, 0);
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    bool usable = highest[0] >= 7 && basic[2] & OSXSAVE && (_xgetbv(0) & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE;
    return usable && (extended[1] & BMI_AVX2_BMI2) == BMI_AVX2_BMI2 ? &VECTOR_BACKEND : NULL;
#else
    bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    return usable ? &VECTOR_BACKEND : NULL;
#endif
}
