# Fits each column of a file of doubles with mgcv, and writes CPU seconds, estimate and half-width.
# Usage: Rscript mgcv_band.R INPUT OUTPUT POINTS white|ar1
suppressMessages(library(mgcv))
args <- commandArgs(trailingOnly = TRUE)
points <- as.integer(args[3])
curves <- matrix(readBin(args[1], "double", file.size(args[1]) / 8), nrow = points)
x <- (seq_len(points) - 0.5) / points
# A spline with 100 knots is smooth, so a grid finds its largest deviation. This favours mgcv.
grid <- if (points > 1024) seq(min(x), max(x), length.out = 1000) else x

band <- function(y) {
  model <- bam(y ~ s(x, k = 100, bs = "cr"), discrete = TRUE, nthreads = 1)
  if (args[4] == "ar1") {  # bam needs the correlation, which the first fit's residuals give
    rho <- acf(residuals(model), lag.max = 1, plot = FALSE)$acf[2]
    model <- bam(y ~ s(x, k = 100, bs = "cr"), discrete = TRUE, nthreads = 1, rho = rho)
  }
  basis <- predict(model, data.frame(x = grid), type = "lpmatrix")
  sd <- sqrt(rowSums((basis %*% model$Vp) * basis))
  deviations <- basis %*% t(rmvn(1000, rep(0, ncol(basis)), model$Vp))
  q <- quantile(apply(abs(deviations / sd), 2, max), 0.95)
  c(fitted(model), q * approx(grid, sd, x)$y)
}

set.seed(0)
invisible(band(curves[, 1]))
results <- apply(curves, 2, function(y) {
  start <- proc.time()
  result <- band(y)
  c(sum((proc.time() - start)[1:2]), result)
})
writeBin(as.vector(results), args[2])
