// Colour to gray. The lesson is in ch03-grayscale.md, beside this file.

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  // TODO: Work out this thread's column and row.

  // TODO: If that pixel is inside the picture, read its three bytes and write its gray value.
}

// rgb and gray are device pointers.
extern "C" void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  dim3 threads(32, 8);
  dim3 blocks(1, 1);  // TODO: Cover the whole picture.
  to_gray<<<blocks, threads>>>(rgb, gray, width, height);
}
