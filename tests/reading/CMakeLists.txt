# The readings of wrong outputs, on outputs that are made up here. Nothing is compiled with nvcc.
pmpp_tests(reading pmpp_grader pmpp_problems)
