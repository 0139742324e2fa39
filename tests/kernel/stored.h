/* For the programs here: reading stored tables, and hashing results. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "shared/tables.h"

static const char *folder;

static void *read_chunk(const char *table, const char *array, const char *chunk) {
    char path[4096];
    snprintf(path, sizeof path, "%s/3x3-%s.zarr/%s/c/%s", folder, table, array, chunk);
    FILE *file = fopen(path, "rb");
    if (!file) perror(path), exit(2);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    void *bytes = malloc(size);
    rewind(file);
    if (!bytes || fread(bytes, 1, size, file) != size) exit(2);
    fclose(file);
    return bytes;
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3;
    return hash;
}

#define NEAR(array, chunk) read_chunk("htm-near", array, chunk)

static Lookups read_lookups(void) {
    return (Lookups){(const uint8_t(*)[CUBE_BYTES])NEAR("moves", "0/0"),
                     NEAR("symmetries", "0/0"),
                     NEAR("corner_folds", "0/0"),
                     NEAR("twist_folds", "0/0"),
                     NEAR("order_folds", "0/0"),
                     NEAR("ranks", "0/0/0")};
}
