warploops_add_test(formats SOURCES readers_test.cpp LIBRARIES warploops_formats MAY_SKIP data)
