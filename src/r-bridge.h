// Conversions between R's objects and the core's views. Nothing is copied.
#ifndef SLRMLE_R_BRIDGE_H
#define SLRMLE_R_BRIDGE_H

#include <Rcpp/Lighter>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "column.h"
#include "estimate.h"
#include "summary.h"
#include "workers.h"

namespace slrmle {

std::size_t length_of(SEXP value);

// Expands a lazily stored vector. Running out of memory throws.
const void* values_of(SEXP vector);

// NULL gives an absent column.
Column as_column(SEXP values);

// The names of a vector of the given type. Any other has none.
class Names {
 public:
  Names(SEXP vector, int type);

  // Negative if it is absent.
  R_xlen_t position_of(const char* name) const;

 private:
  const SEXP* begin_ = nullptr;
  const SEXP* end_ = nullptr;
};

// The elements of a list, by their exact names. One that is absent is NULL.
class Fields {
 public:
  explicit Fields(SEXP list) : list_(list), names_(list, VECSXP) {}

  SEXP operator[](const char* name) const;
  void set(const char* name, SEXP value) const;

 private:
  SEXP list_;
  Names names_;
};

inline SEXP field(SEXP list, const char* name) { return Fields(list)[name]; }

// From a list that may have x, y, weights and offset.
Rows as_rows(SEXP columns);

Shape shape_of(SEXP fit);

// Doubles, recycled as R would. NULL is NaN throughout.
class Recycled {
 public:
  explicit Recycled(SEXP values);

  std::size_t size() const { return size_; }
  double operator[](std::size_t i) const {
    return size_ == 0 ? kNaN
                      : values_[i < size_    ? i
                                : size_ == 1 ? 0
                                             : i % size_];
  }

 private:
  const double* values_ = nullptr;
  std::size_t size_;
};

// R holds these as the columns of a matrix of doubles.
template <typename Record>
class Records {
 public:
  explicit Records(SEXP matrix) : size_(length_of(matrix) / kFields) {
    if (TYPEOF(matrix) != REALSXP || length_of(matrix) % kFields != 0) {
      Rcpp::stop("The fit is damaged. Fit the model again.");
    }
    records_ = size_ == 0 ? nullptr : reinterpret_cast<Record*>(REAL(matrix));
  }

  std::size_t size() const { return size_; }
  Record* data() const { return records_; }
  const Record& operator[](std::size_t i) const { return records_[i]; }

  static constexpr std::size_t kFields = sizeof(Record) / sizeof(double);

 private:
  std::size_t size_;
  Record* records_;
};

using Summaries = Records<Summary>;

Summary only_summary(SEXP summary);

struct Discounts;
struct Rolling;

// The summaries of some fits. The i-th is of fit number(i).
struct Batch {
  std::size_t first;
  std::size_t count;
  const int* order;
  const Summary* summaries;
  const Discounts* discounts;

  std::size_t number(std::size_t i) const {
    return first + (order != nullptr ? static_cast<std::size_t>(order[i]) : i);
  }
};

// The estimate from a summary under the fit's error model. Empty for the
// default.
using Estimator = std::function<Estimate(const Summary&)>;
Estimator estimator_of(SEXP fit);

// The estimates of one fit or of many: those that it stores, or else those that
// its summaries imply. Workers may read them.
class Estimates {
 public:
  explicit Estimates(SEXP fit, bool with_loglik = false);

  std::size_t size() const { return size_; }
  const Shape& shape() const { return shape_; }

  // Rolling fits store no summaries, so they can be visited but not indexed.
  bool is_rolling() const { return rolling_ != nullptr; }
  Estimate operator[](std::size_t i) const;

  // Threads call `take` at once, on batches that together hold every fit.
  // Without errors, only the estimates' lines are right.
  void visit(const std::function<void(const Batch&)>& take,
             bool with_errors = true) const;
  Estimate of(const Batch& batch, std::size_t i) const;

  // Whether each is the least squares line of its summary, with an intercept.
  bool are_plain() const { return are_plain_; }

  // The estimate of no rows, which is NaN everywhere.
  Estimate unknown() const;

 private:
  Batch batch_of(std::size_t begin, std::size_t end) const;

  std::shared_ptr<const Rolling> rolling_;
  std::size_t size_ = 0;
  const Summary* summaries_ = nullptr;
  const Discounts* discounts_ = nullptr;
  const StoredEstimate* stored_ = nullptr;
  Estimator estimator_;
  Shape shape_;
  bool with_loglik_;
  bool are_plain_;
};

// Kept for ever: building names anew costs as much as a small fit.
SEXP constant_strings(const std::vector<const char*>& strings);

// Uninitialised and unprotected. Running out of memory throws.
SEXP allocate(SEXPTYPE type, std::size_t length);
SEXP allocate_matrix(std::size_t rows, std::size_t columns);

// The threads to use for about this many rows of work.
int threads_for(std::size_t rows);

inline double nan_to_na(double value) {
  return std::isnan(value) ? NA_REAL : value;
}

}  // namespace slrmle

#endif
