numbers_of <- function(fits) {
  table <- as.data.frame(fits)
  as.list(table[seq(match("n", names(table)), length(table))])
}

test_that("observations may lie along any dimension", {
  withr::local_seed(1)
  for (dim in list(c(53, 7, 9), c(3, 2100, 2), c(2, 2, 40000))) {
    y <- array(1e9 + rnorm(prod(dim)), dim)
    y[sample(length(y), 50)] <- NA
    w <- array(sample(0:5, length(y), TRUE), dim)
    counts <- array(seq_along(y), dim)
    for (along in which(dim > 5)) {
      first <- function(a) matrix(aperm(a, c(along, (1:3)[-along])), dim[along])
      x <- 1.8e9 + rnorm(dim[along])
      fits <- on_threads(2, slrmle_cols(x, y, w, along = along))
      expect_equal(
        numbers_of(fits),
        numbers_of(slrmle_cols(x, first(y), first(w))),
        tolerance = 1e-11
      )
      expect_identical(
        numbers_of(on_threads(1, slrmle_cols(x, y, w, along = along))),
        numbers_of(fits)
      )
      expect_equal(
        numbers_of(slrmle_cols(counts, y, along = along)),
        numbers_of(slrmle_cols(first(counts), first(y))),
        tolerance = 1e-11
      )
    }
  }
})

test_that("each other dimension is a key", {
  withr::local_seed(2)
  names <- list(lon = c("w", "e"), year = NULL, lat = c("s", "m", "n"))
  grid <- array(rnorm(30), c(2, 5, 3), names)
  fits <- slrmle_cols(five$x, grid, along = "year", model = TRUE)
  single <- slrmle(five$x, grid["e", , "m"])
  expect_equal(coef(fits[[list(lat = "m", lon = "e")]]), coef(single))
  expect_identical(names(fits)[4L], "e:m")
  expect_identical(dimnames(residuals(fits)), names)
  expect_equal(residuals(fits)["e", , "m"], unname(residuals(single)))
  expect_named(
    as.data.frame(slrmle_cols(five$x, unname(grid), along = 2))[1:2],
    c("dim1", "dim3")
  )
  genes <- rbind(a = five$y, b = rev(five$y))
  for (y in list(genes, as.data.frame(genes))) {
    table <- as.data.frame(slrmle_cols(five$x, y, along = 2))
    expect_identical(table$row, c("a", "b"))
    expect_equal(table$slope, c(0.8, -0.8))
  }
  expect_equal(coef(slrmle_cols(five$x, t(five$y), along = 2))[[2L]], 0.8)
  expect_refusal(slrmle_cols(five$x, genes), "`along = 2` would pair them")
  expect_refusal(slrmle_cols(five$x, genes, along = 3), "from 1 to 2")
  expect_refusal(slrmle_cols(y ~ x, five), "`x` must be the data itself")
  expect_refusal(slrmle_cols(genes, grid, along = 2), "2 x 5 x 3")
})

test_that("weights for each column, and the origin, equal single fits", {
  y <- as.matrix(motors[c("mpg", "gappy")])
  w <- as.matrix(motors[c("w0", "w")])
  for (intercept in c(TRUE, FALSE)) {
    singles <- lapply(1:2, function(j) {
      single_fits_of(list(1:32), motors$hp, y[, j], w[, j], intercept)[[1L]]
    })
    expect_same_fits(slrmle_cols(motors$hp, y, w, intercept), singles)
    expect_same_fits(
      slrmle_cols(motors$hp, y, data.frame(w), intercept),
      singles
    )
  }
  expect_length(slrmle_cols(motors$hp, motors$mpg, w), 2L)
  swapped <- cbind(gappy = motors$w, mpg = 1)
  expect_refusal(slrmle_cols(motors$hp, y, swapped), "another order")
  expect_refusal(
    slrmle_roll(motors$hp, y, 5, weights = swapped),
    "another order"
  )
  expect_refusal(
    slrmle_cols(motors$hp, y, replace(w, 35, -1)),
    "cell \\[3, 2\\]"
  )
})

test_that("two levels against many columns give each one's t test", {
  for (x in list(factor(motors$box), motors$box)) {
    fits <- slrmle_cols(x, motors[c("mpg", "gappy")])
    test <- t.test(gappy ~ box, motors, var.equal = TRUE)
    expect_equal(as.data.frame(fits)$p_value[2L], test$p.value)
    expect_equal(predict(fits, "manual")[[1L, "gappy"]], test$estimate[[2L]])
  }
  expect_refusal(slrmle_cols(motors$gears, motors[1:2]), "3 levels")
  expect_refusal(slrmle_cols(motors[1:2], factor(motors$box)), "as `x`")
})

test_that("a sparse matrix gives the fits of its dense form", {
  skip_if_not_installed("Matrix")
  withr::local_seed(3)
  n <- 2500
  shared <- c(numeric(n - 200), rnorm(200))
  column <- function(size, values = rpois(size, 2) + 1) {
    replace(numeric(n), sample(n, size), values)
  }
  dense <- cbind(
    column(100),
    column(0),
    column(1),
    column(n, 1e9 + rnorm(n)),
    column(1500),
    column(100, c(NA, 1:99)),
    column(100, c(Inf, 1:99)),
    replace(column(50), which.max(shared), NA),
    replace(numeric(n), shared != 0, NA),
    3 * shared + (shared != 0) * 1e-5 * rnorm(n)
  )
  sparse <- methods::as(dense, "CsparseMatrix")
  weights <- replace(rexp(n), 1:40, 0)
  for (other in list(shared, 1.8e9 + replace(1:n, 9, NA), rep(0:1, n / 2))) {
    for (w in list(NULL, weights)) {
      expected <- numbers_of(slrmle_cols(other, dense, w))
      for (fits in list(
        slrmle_cols(other, sparse, w),
        slrmle_cols(other, Matrix::t(sparse), w, along = 2)
      )) {
        expect_equal(numbers_of(fits), expected, tolerance = 1e-10)
        ratios <- numbers_of(fits)$sigma2 / expected$sigma2
        expect_lt(max(abs(ratios - 1), na.rm = TRUE), 1e-10)
      }
      expect_equal(
        numbers_of(slrmle_cols(sparse, other, w)),
        numbers_of(slrmle_cols(dense, other, w)),
        tolerance = 1e-10
      )
    }
  }
  expect_equal(
    numbers_of(slrmle_cols(
      sparse,
      sparse[n:1, ],
      abs(dense[, c(4, 4, 4, 4, 4, 4, 4, 4, 4, 4)])
    )),
    numbers_of(slrmle_cols(dense, dense[n:1, ], dense[, 4L]))
  )
  pattern <- methods::as(sparse[, 1:3] != 0, "TsparseMatrix")
  fits <- slrmle_cols(shared, pattern, model = TRUE)
  expected <- slrmle_cols(shared, dense[, 1:3] != 0, model = TRUE)
  expect_equal(residuals(fits), residuals(expected))
  sparse@i[5L] <- 1000000L
  expect_error(slrmle_cols(shared, sparse), "damaged")
})

test_that("a sparse matrix is never made dense", {
  skip_if_not_installed("Matrix")
  n <- 200000
  sparse <- Matrix::sparseMatrix(1:n, n:1, x = 1)
  x <- sin(1:n)
  fits <- on_threads(2, slrmle_cols(x, sparse))
  expect_equal(coef(fits[[n]]), coef(slrmle(x, sparse[, n])))
  expect_identical(coef(on_threads(1, slrmle_cols(x, sparse))), coef(fits))
})

test_that("the short way for bare numbers gives the general way's input", {
  sides <- list(five$x, five$y, cbind(1:5, b = 2), five, mtcars[1:5, 1:2])
  for (wide in sides) {
    for (pair in list(list(five$y, wide), list(wide, five$x))) {
      expect_false(is.null(plain_array_input(pair[[1L]], pair[[2L]])))
      for (others in list(
        list(),
        list(weights = 5:1, index = new_year + 1:5)
      )) {
        arguments <- c(pair, list(others, TRUE, 1))
        expect_equal(
          do.call(array_input, arguments),
          do.call(any_array_input, arguments)
        )
      }
    }
  }
})
