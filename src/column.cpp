#include "column.h"

#include <cstdint>
#include <cstring>

namespace slrmle {
namespace {

// R and bit64 both spend the lowest integer on NA.
template <typename Integer>
constexpr Integer kMissing = std::numeric_limits<Integer>::min();

template <typename Integer>
Integer integer_at(const Column& column, std::size_t i) {
  Integer value = 0;
  const char* bytes = static_cast<const char*>(column.data);
  std::memcpy(&value, bytes + i * sizeof value, sizeof value);
  return value;
}

template <typename Integer>
double as_double(Integer value) {
  return value == kMissing<Integer> ? kNaN : static_cast<double>(value);
}

// What a double cannot hold of the value.
double remainder_of(std::int64_t value) {
  // Each part has at most 53 bits, so converts exactly.
  const std::int64_t low = value % 2048;
  const auto high = static_cast<double>(value - low);
  return (high - static_cast<double>(value)) + static_cast<double>(low);
}

template <typename Integer>
void convert(const Column column, std::size_t begin, std::size_t count,
             Buffer& buffer) {
  for (std::size_t i = 0; i < count; ++i) {
    buffer[i] = as_double(integer_at<Integer>(column, begin + i));
  }
}

const double* read_remainders(const Column& column, std::size_t begin,
                              std::size_t count, Buffer& buffer) {
  if (column.type != Column::Type::integer64) {
    return nullptr;
  }
  bool any = false;
  for (std::size_t i = 0; i < count; ++i) {
    buffer[i] = remainder_of(integer_at<std::int64_t>(column, begin + i));
    any = any || buffer[i] != 0;
  }
  return any ? buffer.data() : nullptr;
}

}  // namespace

Column Column::after(std::size_t rows) const {
  Column later = *this;
  later.first += step * static_cast<double>(rows);
  if (data != nullptr) {
    const std::size_t size =
        type == Type::integer ? sizeof(int) : sizeof(double);
    later.data = static_cast<const char*>(data) + rows * size;
  }
  return later;
}

Split Column::converted_at(std::size_t i) const {
  if (type == Type::integer) {
    return {as_double(integer_at<int>(*this, i)), 0};
  }
  if (type == Type::integer64) {
    const auto value = integer_at<std::int64_t>(*this, i);
    return {as_double(value), remainder_of(value)};
  }
  return {first + step * static_cast<double>(i), 0};
}

const double* zero_buffer() {
  static const Buffer zeros{};
  return zeros.data();
}

const double* read_column(const Column& column, std::size_t begin,
                          std::size_t count, Buffer& buffer) {
  switch (column.type) {
    case Column::Type::real:
      return static_cast<const double*>(column.data) + begin;
    case Column::Type::integer:
      convert<int>(column, begin, count, buffer);
      break;
    case Column::Type::integer64:
      convert<std::int64_t>(column, begin, count, buffer);
      break;
    case Column::Type::sequence: {
      const double step = column.step;
      const double first = column.after(begin).first;
      for (int i = 0; i < static_cast<int>(count); ++i) {
        buffer[i] = first + step * i;
      }
      break;
    }
    case Column::Type::absent:
      return zero_buffer();
  }
  return buffer.data();
}

Block BlockReader::read(std::size_t begin, std::size_t count) {
  Block block{{read_column(rows_.x, begin, count, x_),
               read_column(rows_.y, begin, count, y_), nullptr, count},
              read_remainders(rows_.x, begin, count, x_remainder_),
              read_remainders(rows_.y, begin, count, y_remainder_)};
  if (rows_.offset.present()) {
    subtract_offset(block, begin);
  }
  if (rows_.weight.present()) {
    block.span.weight = read_column(rows_.weight, begin, count, weight_);
  }
  return block;
}

void BlockReader::subtract_offset(Block& block, std::size_t begin) {
  // The weights are read afterwards, so their buffer is free.
  const double* offset =
      read_column(rows_.offset, begin, block.span.count, weight_);
  Buffer buffer;
  const double* offset_remainder =
      read_remainders(rows_.offset, begin, block.span.count, buffer);
  offset_remainder =
      offset_remainder != nullptr ? offset_remainder : zero_buffer();
  bool any = false;
  for (std::size_t i = 0; i < block.span.count; ++i) {
    const Split y = block.y(i);
    const Split rest = exact_sum(y.origin, -offset[i]);
    // Inf - Inf must stay an infinite value, not become a missing one.
    const bool infinite = std::isinf(y.origin) && !std::isnan(offset[i]);
    y_[i] = infinite ? y.origin : rest.origin;
    y_remainder_[i] = std::isfinite(rest.origin)
                          ? rest.remainder + (y.remainder - offset_remainder[i])
                          : 0;
    any = any || y_remainder_[i] != 0;
  }
  block.span.y = y_.data();
  block.y_remainder = any ? y_remainder_.data() : nullptr;
}

}  // namespace slrmle
