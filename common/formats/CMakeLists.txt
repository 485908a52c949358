warploops_add_module(formats
  SOURCES fasta.cpp line_reader.cpp matrix_market.cpp sparse_matrix.cpp
  LIBRARIES warploops_support)
