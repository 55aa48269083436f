// The potential at full speed. The lesson is in ch21-potential.md, beside this file.

// TODO: Write your kernel.

// atoms holds x, y, z and the charge of each atom. potential is height x width.
extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  // TODO: Fill potential.
}
