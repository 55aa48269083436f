// A three-stage program to speed up. The lesson is in ch22-application.md, beside this file.
#include <vector>

// What each stage does for one pixel. __host__ __device__ compiles a function for both processors.

// Stage 1: from a camera's byte to an amount of light, between 0 and 1.
__host__ __device__ float linearised(unsigned char value) {
  return powf(value / 255.0f, 2.2f);
}

// Stage 2: the mean of 5 x 5 pixels, in which those that differ much from the middle count little.
__host__ __device__ float denoised(const float* light, int x, int y, int width, int height) {
  float middle = light[y * width + x];
  float sum = 0.0f, total = 0.0f;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      int row = min(max(y + dy, 0), height - 1);
      int column = min(max(x + dx, 0), width - 1);
      float value = light[row * width + column];
      float weight = expf(-20.0f * (value - middle) * (value - middle));
      sum += weight * value;
      total += weight;
    }
  }
  return sum / total;
}

// Stage 3: the thumbnail's pixel (x, y), from the mean light of 4 x 4 pixels.
__host__ __device__ float shrunk(const float* clean, int x, int y, int width) {
  float sum = 0.0f;
  for (int i = 0; i < 16; ++i) sum += clean[(4 * y + i / 4) * width + 4 * x + i % 4];
  return powf(sum / 16.0f, 1.0f / 2.2f);
}

// While a CpuStage exists, pmpp's report counts the time under its name. The declaration is weak,
// so the file also links without pmpp.
extern "C" __attribute__((weak)) void pmpp_cpu_stage(const char* name);
struct CpuStage {
  explicit CpuStage(const char* name) {
    if (pmpp_cpu_stage) pmpp_cpu_stage(name);
  }
  ~CpuStage() {
    if (pmpp_cpu_stage) pmpp_cpu_stage(nullptr);
  }
};

void linearise_on_cpu(const unsigned char* raw, float* light, int width, int height) {
  CpuStage stage("linearise");
  for (int i = 0; i < width * height; ++i) light[i] = linearised(raw[i]);
}

void denoise_on_cpu(const float* light, float* clean, int width, int height) {
  CpuStage stage("denoise");
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) clean[y * width + x] = denoised(light, x, y, width, height);
  }
}

void shrink_on_cpu(const float* clean, float* thumbnail, int width, int height) {
  CpuStage stage("shrink");
  for (int y = 0; y < height / 4; ++y) {
    for (int x = 0; x < width / 4; ++x) thumbnail[y * (width / 4) + x] = shrunk(clean, x, y, width);
  }
}

// raw and thumbnail are in HOST memory.
extern "C" void solve(const unsigned char* raw, float* thumbnail, int width, int height) {
  std::vector<float> light(width * height), clean(width * height);
  linearise_on_cpu(raw, light.data(), width, height);
  denoise_on_cpu(light.data(), clean.data(), width, height);
  // TODO: Call the third stage, run pmpp check, and read where the time goes.

  // TODO: Deal with what the report names, one step at a time, and check after each.
}
