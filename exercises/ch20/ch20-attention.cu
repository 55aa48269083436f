// Fused causal attention. The lesson is in ch20-attention.md, beside this file.

// TODO: Write your kernel or kernels.

// All four arrays have the extents heads, length, 64.
extern "C" void solve(const float* queries, const float* keys, const float* values, float* output,
                      int heads, int length) {
  // TODO: Fill output.
}
