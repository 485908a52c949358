warploops_add_module(sim_explain
  SOURCES advice.cpp advice_text.cpp columns.cpp estimate.cpp hazard_text.cpp lane_grid.cpp
          lane_map.cpp profile.cpp source.cpp tables.cpp
  LIBRARIES warploops_support)
# No time is spent here, and every chapter has to compile it first.
target_compile_options(warploops_sim_explain PRIVATE -Og)
