// Addition and RMSNorm in one kernel. The lesson is in ch20-rmsnorm.md, beside this file.

constexpr int THREADS = 256;
constexpr float EPSILON = 1e-5f;

__global__ void add_and_normalise(float* state, const float* update, const float* gain,
                                  float* output, int width) {
  // TODO: Add this block's row of update to state. Keep the new row on the chip, and sum its
  // squares.

  // TODO: Give every thread the whole row's sum.

  // TODO: Write the row of output.
}

extern "C" void solve(float* state, const float* update, const float* gain, float* output,
                      int tokens, int width) {
  // TODO: If the row waits in dynamic shared memory, ask for it here.
  add_and_normalise<<<tokens, THREADS>>>(state, update, gain, output, width);
}
