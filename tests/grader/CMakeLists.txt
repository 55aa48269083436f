# The grader's parts, without nvcc.
pmpp_tests(grader pmpp_grader pmpp_problems)
