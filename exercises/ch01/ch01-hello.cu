// Hello, GPU. The lesson is in ch01-hello.md, beside this file.
#include <cctype>
#include <cstdio>

// Every thread runs this once, and decodes one letter.
__global__ void decode(const unsigned char* secret, unsigned char* message, int letters) {
  int line = 0;    // TODO (step 2): The number of this thread's block.
  int letter = 0;  // TODO (step 1): This thread's number within its block.

  // The lines lie one after another. Each letter was scrambled by adding its two numbers to it.
  int i = line * letters + letter;
  message[i] = secret[i] - line - letter;
}

void print_if_short(const unsigned char* message, int lines, int letters);

// This runs on the CPU.
extern "C" void solve(const unsigned char* secret, unsigned char* message, int lines, int letters) {
  // TODO: This is <<<blocks, threads in each>>>. Step 1: more threads. Step 2: more blocks.
  decode<<<1, 1>>>(secret, message, letters);

  print_if_short(message, lines, letters);
}

// Nothing to change here. It fetches the message from the GPU, in a way that chapter 2 explains.
void print_if_short(const unsigned char* message, int lines, int letters) {
  if (lines > 8 || letters > 80) return;
  unsigned char text[8 * 80] = {};
  cudaMemcpy(text, message, lines * letters, cudaMemcpyDeviceToHost);
  for (int i = 0; i < lines * letters; ++i) {
    putchar(isprint(text[i]) ? text[i] : '.');
    if ((i + 1) % letters == 0) putchar('\n');
  }
}
