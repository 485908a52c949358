warploops_add_module(gpu SOURCES card.cpp check.cpp stopwatch.cu
                     LIBRARIES CUDA::cudart_static fmt::fmt)
