# Makes gdb say, each time that it stops in device code, which of the kernel's threads is running.
define running
  if blockDim.x != 0
    printf "[thread (%u,%u,%u) of block (%u,%u,%u)]\n", threadIdx.x, threadIdx.y, threadIdx.z, blockIdx.x, blockIdx.y, blockIdx.z
  end
end
document running
Show which thread of a kernel is running.
end

define hook-stop
  if $_thread != 0
    running
  end
end

# `step` stays in the program's own lines.
skip -rfunction ^strand::sim::

echo To stop in one thread only: break LINE if threadIdx.x == 5 && blockIdx.x == 0\n
