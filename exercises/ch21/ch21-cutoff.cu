// The short-range potential, with binned atoms. The lesson is in ch21-cutoff.md, beside this file.

// What an atom adds to the point (x, y, 0).
__device__ float contribution(float4 atom, float x, float y, float cutoff) {
  float dx = x - atom.x;
  float dy = y - atom.y;
  float square = dx * dx + dy * dy + atom.z * atom.z;
  if (square >= cutoff * cutoff) return 0.0f;
  float fade = 1.0f - square * (1.0f / (cutoff * cutoff));
  return atom.w * rsqrtf(square) * fade * fade;
}

// TODO: Write kernels that count each bin's atoms, give each bin a start, and place the atoms.

// TODO: Write a kernel in which each point sums over the nine bins around it.

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing, float cutoff) {
  // TODO: Work out how many bins there are, allocate and clear what you need, and launch.
}
