// Compiled after a user's file, to find out what its `solve` takes: see solve_parameters.cpp.

void lumascope_solve_type(decltype(solve)* /*unused*/) {}
