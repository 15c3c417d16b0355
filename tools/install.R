# Installs slrmle and whatever it lacks, then fits a line.
source("tools/setup.R")
install_slrmle()

library(slrmle)
print(slrmle(dist ~ speed, cars))
