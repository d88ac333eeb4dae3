#include "selftest/safetensors.h"

#include "json/strict.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "safetensors is little-endian");

#define DATA_BYTES sizeof(float[HWR_PARAMETERS])

void hwr_safetensors_write(const float values[HWR_PARAMETERS], hwr_text *file) {
    hwr_text header = {0};
    for (size_t i = 0; i < HWR_TENSOR_COUNT; i++) {
        const hwr_tensor *tensor = &hwr_tensors[i];
        size_t start = tensor->offset * sizeof(float), end = start + tensor->count * sizeof(float);
        hwr_text_format(&header, "%s\"%s\": {\"dtype\": \"F32\", ", i ? ", " : "{", tensor->name);
        hwr_text_format(&header, "\"shape\": [%u, %u], \"data_offsets\": [%zu, %zu]}", tensor->rows,
                        tensor->columns, start, end);
    }
    hwr_text_put(&header, "}");
    // The format pads with spaces.
    hwr_text_add(&header, "       ", (8 - header.length % 8) % 8);

    uint64_t header_bytes = header.length;
    file->failed |= header.failed;
    hwr_text_add(file, (const char *)&header_bytes, sizeof header_bytes);
    hwr_text_add(file, hwr_text_string(&header), header.length);
    hwr_text_add(file, (const char *)values, DATA_BYTES);
    hwr_text_free(&header);
}

static bool read_pair(const cJSON *entry, const char *key, double pair[2]) {
    const cJSON *list = hwr_json_member(entry, key);
    pair[0] = cJSON_GetNumberValue(cJSON_GetArrayItem(list, 0));
    pair[1] = cJSON_GetNumberValue(cJSON_GetArrayItem(list, 1));
    return cJSON_GetArraySize(list) == 2 && pair[0] >= 0 && pair[1] <= (double)DATA_BYTES;
}

bool hwr_safetensors_read(const char *file, size_t length, float values[HWR_PARAMETERS]) {
    uint64_t header_bytes;
    if (length < sizeof header_bytes + DATA_BYTES) {
        return false;
    }
    memcpy(&header_bytes, file, sizeof header_bytes);
    if (header_bytes != length - sizeof header_bytes - DATA_BYTES) {
        return false;
    }
    cJSON *header = hwr_json_parse(file + sizeof header_bytes, header_bytes, 1).root;
    const char *data = file + sizeof header_bytes + header_bytes;
    bool is_sound = cJSON_GetArraySize(header) == HWR_TENSOR_COUNT;
    for (size_t i = 0; is_sound && i < HWR_TENSOR_COUNT; i++) {
        const hwr_tensor *tensor = &hwr_tensors[i];
        const cJSON *entry = hwr_json_member(header, tensor->name);
        size_t bytes = tensor->count * sizeof(float);
        double shape[2], offsets[2];
        is_sound = hwr_json_is(entry, "dtype", "F32") && read_pair(entry, "shape", shape) &&
                   shape[0] == tensor->rows && shape[1] == tensor->columns &&
                   read_pair(entry, "data_offsets", offsets) &&
                   offsets[1] - offsets[0] == (double)bytes;
        if (is_sound) {
            memcpy(values + tensor->offset, data + (size_t)offsets[0], bytes);
        }
    }
    cJSON_Delete(header);
    return is_sound;
}
