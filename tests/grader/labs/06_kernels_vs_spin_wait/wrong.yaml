starter:
  fails: efficient
  says: ['times the budget']
  most_points: 50

# Plausible wrong answers, each an edit of the solution.
mistakes:
  - name: blockIdx in place of a ticket
    edits:
      - from: 'atomicAdd(tickets, 1)'
        to: 'blockIdx.x'
    fails: safe
    says: ['deadlock', 'the last block starting first']

  - name: a spin on a plain variable
    edits:
      - from: 'atomicAdd(&from->ready, 0)'
        to: 'from->ready'
    fails: safe
    says: ['race']

  - name: no fence before publishing
    edits:
      - from: '__threadfence();  // Release'
        to: '//'
    fails: safe
    says: ['race']

  - name: no fence after receiving
    edits:
      - from: '__threadfence();  // Acquire'
        to: '//'
    fails: safe
    says: ['race']

  - name: a counter that cannot be reused
    edits:
      - from: 'struct Handover'
        to: '__device__ int next_tile; struct Handover'
      - from: 'atomicAdd(tickets, 1)'
        to: 'atomicAdd(&next_tile, 1)'
    fails: safe
    says: ['on a second call']

  - name: waiting before working
    edits:
      - from: 'tile = atomicAdd(tickets, 1);'
        to: 'if ((tile = atomicAdd(tickets, 1)) > 0) receive(&handovers[tile - 1]);'
    fails: efficient
    says: ['modelled time']
