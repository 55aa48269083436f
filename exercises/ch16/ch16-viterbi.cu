// The cheapest path through a hidden Markov model. The lesson is in ch16-viterbi.md, beside this
// file.

constexpr int MAX_STATES = 256;

// A block decodes one sequence, with a thread for each state.
__global__ void decode(const int* start, const int* transition, const int* emission,
                       const int* observed, int* paths, unsigned char* came_from, int states,
                       int steps) {
  // From here on, these three point at this block's own part.
  observed += blockIdx.x * steps;
  paths += blockIdx.x * steps;
  came_from += blockIdx.x * steps * states;

  // TODO: Compute the costs of step 0, in shared memory.

  // TODO: For each later step, compute this state's cost and its back pointer.

  // TODO: Let one thread find the cheapest last state, and trace the path back from it.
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
