// Breadth-first search of any graph. The lesson is in ch18-bfs.md, beside this file.

// TODO: Write your kernel or kernels.

// All pointers are device pointers, source too. levels arrives holding garbage.
extern "C" void solve(const int* starts, const int* from, const int* to, const int* source,
                      int* levels, int vertices, int edges) {
  // TODO: Give each vertex its distance from *source, or -1.
}
