warploops_add_module(gpu SOURCES card.cpp check.cpp scratch.cpp stopwatch.cu
                     LIBRARIES CUDA::cudart_static fmt::fmt)
