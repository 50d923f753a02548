// Adds to strips: the whole job as a pipeline. The kernels stay as they are.
//
// From host to host, strips spends nearly all its time in two calls of cudaMemcpy(), each of which
// is one core copying through a pinned buffer. Here the reads are cut into chunks, and each of
// several threads takes a chunk through all three steps, with a stream and pinned memory of its
// own.
//
//     upload     0000 1111 2222 3333
//     kernels        0    1    2    3
//     download        00   11   22   33
//
// So many cores copy, the bus works in both directions at once, and the kernels hide behind it.
#include "pipeline.cuh"
#include "strips.cu"  // NOLINT(bugprone-suspicious-include): this rung adds to all of that one.
