#include "problems/stages/problem.hpp"
#include "problems/stages/read_triangle.cuh"

void stages::limit(const SolveJob& job) { read_triangle(job.lower, job.n, job.x); }
