// Keeps the cost from each cell to the end, with a launch for each step, and walks forwards.

__global__ void look_ahead(const int* transition, const int* emission, const int* observed,
                           int* to_end, int states, int steps, int step) {
  int cell = blockIdx.x * steps + step;
  int state = threadIdx.x;
  int best = step + 1 < steps ? INT_MAX : 0;
  for (int next = 0; next < states && step + 1 < steps; ++next)
    best = min(best, transition[state * states + next] + to_end[(cell + 1) * states + next]);
  to_end[cell * states + state] = best + emission[observed[cell] * states + state];
}

__global__ void walk(const int* start, const int* transition, const int* to_end, int* paths,
                     int states, int steps) {
  const int* entry = start;
  for (int cell = blockIdx.x * steps; cell < (blockIdx.x + 1) * steps; ++cell) {
    const int* rest = to_end + cell * states;
    int best = 0;
    for (int state = 1; state < states; ++state) {
      if (entry[state] + rest[state] <= entry[best] + rest[best]) best = state;
    }
    paths[cell] = best;
    entry = transition + best * states;
  }
}

extern "C" void solve(const int* start, const int* transition, const int* emission,
                      const int* observed, int* paths, int states, int symbols, int steps,
                      int sequences) {
  int* to_end;
  cudaMalloc(&to_end, sizeof(int) * sequences * steps * states);
  for (int step = steps - 1; step >= 0; --step)
    look_ahead<<<sequences, states>>>(transition, emission, observed, to_end, states, steps, step);
  walk<<<sequences, 1>>>(start, transition, to_end, paths, states, steps);
  cudaFree(to_end);
}
