# R's arithmetic, as expressions that give the same results in an engine.

# SQL engines stop, or give NULL, outside a function's domain.
guarded_functions <- function(engine) {
  n <- engine$number
  zero <- n(0)
  divide <- function(a, b) {
    when(
      op("!=", b, zero),
      op("/", a, b),
      op("==", b, zero),
      when(op(">", a, zero), n(Inf), op("<", a, zero), n(-Inf))
    )
  }
  # Some give a 64-bit integer, and larger doubles are whole already.
  rounding <- function(name) {
    function(x) {
      either(op("<", call("abs", x), n(2^53)), op("*", n(1), call(name, x)), x)
    }
  }
  periodic <- function(name) {
    function(x) when(op("<", call("abs", x), n(Inf)), call(name, x))
  }
  power <- function(a, b) {
    is_real <- op("|", op(">=", a, zero), op("==", b, call("floor", b)))
    when(
      op("&", op("==", a, zero), op("<", b, zero)),
      n(Inf),
      is_real,
      op("^", a, b)
    )
  }
  c(
    sapply(c("sin", "cos", "tan"), periodic),
    list(
      "/" = divide,
      "^" = power,
      abs = applying("abs"),
      exp = function(x) {
        largest <- n(log(.Machine$double.xmax))
        when(
          op(">=", x, largest),
          n(Inf),
          op("<", x, n(-708)),
          zero,
          op("<", x, largest),
          call("exp", x)
        )
      },
      sqrt = function(x) when(op(">=", x, zero), call("sqrt", x)),
      ln = function(x) {
        when(op(">", x, zero), engine$log(x), op("==", x, zero), n(-Inf))
      },
      floor = rounding("floor"),
      ceiling = rounding("ceiling")
    )
  )
}

is_nonzero <- function(value, engine) {
  op("!=", engine$comparable(value), engine$number(0))
}

either <- function(test, yes, no) when(test, yes, op("!", test), no)

# The supported functions, under R's names for their arguments.
arithmetic_rules <- function(engine) {
  n <- engine$number
  math <- guarded_functions(engine)
  math[names(engine$native)] <- lapply(engine$native, applying)
  unary <- c("abs", "exp", "sqrt", "sin", "cos", "tan", "floor", "ceiling")
  test <- function(name, a, b) {
    op(name, engine$comparable(a), engine$comparable(b))
  }
  logarithm <- function(x, base) {
    if (missing(base)) math$ln(x) else op("/", math$ln(x), engine$log(base))
  }
  c(
    lapply(math[unary], function(apply) function(x) apply(x)),
    list(
      "+" = function(e1, e2) if (missing(e2)) e1 else op("+", e1, e2),
      "-" = function(e1, e2) {
        if (missing(e2)) op("-", n(0), e1) else op("-", e1, e2)
      },
      "*" = function(e1, e2) op("*", e1, e2),
      "/" = function(e1, e2) math[["/"]](e1, e2),
      "^" = function(e1, e2) math[["^"]](e1, e2),
      log = logarithm,
      log2 = function(x) logarithm(x, n(2)),
      log10 = function(x) logarithm(x, n(10)),
      pmin = function(a, b) either(test("<", a, b), a, b),
      pmax = function(a, b) either(test(">", a, b), a, b),
      ifelse = function(test, yes, no) {
        either(is_nonzero(test, engine), yes, no)
      },
      as.numeric = function(x) x,
      as.double = function(x) x
    )
  )
}

# What a double cannot hold of a column's value: 0 unless it is a large integer.
remainder_of <- function(column, engine) {
  n <- engine$number
  rounded <- engine$double(column)
  size <- call("abs", rounded)
  remainder <- op("-", engine$integer(column), engine$integer(rounded))
  is_large <- op("&", op(">=", size, n(2^53)), op("<", size, n(2^63)))
  either(is_large, engine$double(remainder), n(0))
}
