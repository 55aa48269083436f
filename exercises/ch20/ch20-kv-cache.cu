// One step of decoding with a KV cache. The lesson is in ch20-kv-cache.md, beside this file.

// TODO: Write a kernel that stores each head's new key and value in slot `length`.

// TODO: Write a kernel in which each block attends to one chunk of one head's cache.

// TODO: Write a kernel that joins each head's chunks.

// query, key, value and output are heads x 64. The caches are heads x capacity x 64.
extern "C" void solve(const float* query, const float* key, const float* value, float* key_cache,
                      float* value_cache, float* output, int heads, int length, int capacity) {
  // TODO: Allocate room for the chunks' results, and launch the kernels.
}
