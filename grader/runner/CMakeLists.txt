# Linked into each submission, with the simulator's runtime or the real one: see ../engine.
warploops_add_module(lab_runner SOURCES channel.cpp on_gpu.cpp on_simulator.cpp LIBRARIES CUDA::toolkit)
