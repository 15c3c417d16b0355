// Views of the caller's columns, read a block at a time as doubles.
#ifndef SLRMLE_COLUMN_H
#define SLRMLE_COLUMN_H

#include <array>
#include <cstddef>

#include "kernel.h"
#include "summary.h"

namespace slrmle {

struct Column {
  enum class Type { absent, real, integer, integer64, sequence };

  Type type = Type::absent;
  const void* data = nullptr;
  // A sequence such as 1:n has no memory: value i is first + i * step.
  double first = 0;
  double step = 0;

  bool present() const { return type != Type::absent; }

  // The view that begins `rows` further on, as a matrix's later columns do.
  Column after(std::size_t rows) const;

  Split at(std::size_t i) const {
    return type == Type::real ? Split{static_cast<const double*>(data)[i], 0}
                              : converted_at(i);
  }

  double distance(std::size_t from, std::size_t to) const {
    return difference(at(to), at(from));
  }

  Split converted_at(std::size_t i) const;
};

// An absent x or offset is 0, and an absent weight 1.
struct Rows {
  Column x;
  Column y;
  Column weight;
  Column offset;
  std::size_t count = 0;

  bool is_plain() const {
    return x.type == Column::Type::real && y.type == Column::Type::real &&
           !weight.present() && !offset.present();
  }

  bool may_have_remainders() const {
    return offset.present() || x.type == Column::Type::integer64 ||
           y.type == Column::Type::integer64;
  }
};

// Consecutive rows, with the offset taken from y and NaN for a missing value.
// A remainder is what a double could not hold of a 64-bit integer or of
// y - offset. It is null where every one is 0.
struct Block {
  Span span;
  const double* x_remainder;
  const double* y_remainder;

  bool has_remainders() const {
    return x_remainder != nullptr || y_remainder != nullptr;
  }

  Split x(std::size_t i) const {
    return {span.x[i], x_remainder != nullptr ? x_remainder[i] : 0};
  }

  Split y(std::size_t i) const {
    return {span.y[i], y_remainder != nullptr ? y_remainder[i] : 0};
  }

  Block part(std::size_t begin, std::size_t count) const {
    const auto from = [begin](const double* values) {
      return values != nullptr ? values + begin : nullptr;
    };
    return {{span.x + begin, span.y + begin, from(span.weight), count},
            from(x_remainder),
            from(y_remainder)};
  }

  Row row(std::size_t i) const {
    return {x(i), y(i), span.weight != nullptr ? span.weight[i] : 1};
  }
};

// Rows of two double columns. Here the compiler can see that every weight is 1.
struct PlainRows {
  const double* x;
  const double* y;

  Row operator()(std::size_t i) const { return {{x[i], 0}, {y[i], 0}, 1}; }
};

using Buffer = std::array<double, kBlockRows>;

const double* zero_buffer();

// Doubles are used where they lie; other types are converted into `buffer`.
const double* read_column(const Column& column, std::size_t begin,
                          std::size_t count, Buffer& buffer);

class BlockReader {
 public:
  explicit BlockReader(const Rows& rows) : rows_(rows) {}

  // At most kBlockRows rows, valid until the next call.
  Block read(std::size_t begin, std::size_t count);

 private:
  void subtract_offset(Block& block, std::size_t begin);

  const Rows& rows_;
  Buffer x_;
  Buffer y_;
  Buffer weight_;
  Buffer x_remainder_;
  Buffer y_remainder_;
};

}  // namespace slrmle

#endif
