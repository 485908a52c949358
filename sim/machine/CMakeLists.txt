# The simulated GPU: the PTX reader, the machine and its probes, behind sim/device.hpp.
set(decoding
  ../ptx/body.cpp ../ptx/lexer.cpp ../ptx/module.cpp ../ptx/reader.cpp ../probes/hazards.cpp
  control_flow.cpp data_flow.cpp decoder.cpp linker.cpp machine.cpp instructions/control.cpp
  instructions/asynchronous.cpp instructions/system_calls.cpp)
set(running
  barriers.cpp block.cpp calls.cpp grid.cpp memory.cpp paths.cpp polls.cpp rendezvous.cpp warp.cpp
  instructions/atomics.cpp instructions/bits.cpp instructions/collectives.cpp
  instructions/comparisons.cpp instructions/conversions.cpp instructions/floating.cpp
  instructions/integer.cpp instructions/loads_and_stores.cpp instructions/moves.cpp
  instructions/requests.cpp
  ../probes/counter.cpp ../probes/knowledge.cpp ../probes/memory_checks.cpp ../probes/ordering.cpp
  ../probes/traffic.cpp)
warploops_add_module(sim_machine SOURCES ${decoding} ${running})
target_link_libraries(warploops_sim_machine PRIVATE fmt::fmt)

# Results must not depend on the host: no fused operations but those that the PTX asks for. The
# other two let loops over lanes be vectorised.
target_compile_options(warploops_sim_machine PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math)
# Every chapter waits for this to compile, so only what runs for each instruction gets the effort.
set_source_files_properties(${decoding} PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(${running} PROPERTIES COMPILE_OPTIONS "-O2;-fvect-cost-model=dynamic")
