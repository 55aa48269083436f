// The potential as a gather: a thread owns a point, and reads every atom.

__global__ void gather(const float4* atoms, float* potential, int width, int height, int count,
                       float spacing) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  float x = column * spacing;
  float y = row * spacing;

  float sum = 0.0f;
  for (int i = 0; i < count; ++i) {
    float4 atom = atoms[i];  // the same in all lanes, so one fetch serves the warp
    float dx = x - atom.x;
    float dy = y - atom.y;
    sum += atom.w * rsqrtf(dx * dx + dy * dy + atom.z * atom.z);
  }
  potential[row * width + column] = sum;
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  dim3 threads(32, 4);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  gather<<<blocks, threads>>>(reinterpret_cast<const float4*>(atoms), potential, width, height,
                              count, spacing);
}
