library(testthat)
library(slrmle)

test_check("slrmle")
