// The cheapest path through a hidden Markov model, for many sequences at once.

constexpr int MAX_STATES = 256;

// A block decodes one sequence, with a thread for each state.
__global__ void decode(const int* start, const int* transition, const int* emission,
                       const int* observed, int* paths, unsigned char* came_from, int states,
                       int steps) {
  // From here on, these three point at this block's own part.
  observed += blockIdx.x * steps;
  paths += blockIdx.x * steps;
  came_from += blockIdx.x * steps * states;

  // A step reads one column and writes the other, so one barrier a step is enough.
  __shared__ int costs[2][MAX_STATES];
  int state = threadIdx.x;
  costs[0][state] = start[state] + emission[observed[0] * states + state];
  __syncthreads();

  for (int step = 1; step < steps; ++step) {
    const int* before = costs[(step - 1) % 2];
    int best = INT_MAX;
    int best_from = 0;
    for (int from = 0; from < states; ++from) {
      // The warp reads one word of shared memory, and one coalesced stretch of transition.
      int cost = before[from] + transition[from * states + state];
      if (cost < best) {
        best = cost;
        best_from = from;
      }
    }
    costs[step % 2][state] = best + emission[observed[step] * states + state];
    came_from[step * states + state] = best_from;
    __syncthreads();
  }

  if (threadIdx.x > 0) return;
  const int* last = costs[(steps - 1) % 2];
  for (int other = 1; other < states; ++other) {
    if (last[other] < last[state]) state = other;
  }
  for (int step = steps - 1; step > 0; --step) {
    paths[step] = state;
    state = came_from[step * states + state];
  }
  paths[0] = state;
}

extern "C" void solve(const int* start, const int* transition, const int* emission,
                      const int* observed, int* paths, int states, int symbols, int steps,
                      int sequences) {
  unsigned char* came_from;
  cudaMalloc(&came_from, sequences * steps * states);
  decode<<<sequences, states>>>(start, transition, emission, observed, paths, came_from, states,
                                steps);
  cudaFree(came_from);
}
