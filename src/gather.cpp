#include "gather.h"

#include <cstring>

namespace slrmle {
namespace {

template <std::size_t Size>
void copy_values(const void* data, const int* rows, std::size_t count,
                 Buffer& buffer) {
  const char* from = static_cast<const char*>(data);
  char* to = reinterpret_cast<char*>(buffer.data());
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(to + i * Size, from + static_cast<std::size_t>(rows[i]) * Size,
                Size);
  }
}

}  // namespace

Column gather(const Column& column, const int* rows, std::size_t count,
              Buffer& buffer) {
  switch (column.type) {
    case Column::Type::absent:
      return column;
    case Column::Type::sequence:
      for (std::size_t i = 0; i < count; ++i) {
        buffer[i] = column.first + column.step * rows[i];
      }
      return {Column::Type::real, buffer.data()};
    case Column::Type::integer:
      copy_values<sizeof(int)>(column.data, rows, count, buffer);
      break;
    case Column::Type::real:
    case Column::Type::integer64:
      copy_values<sizeof(double)>(column.data, rows, count, buffer);
  }
  return {column.type, buffer.data()};
}

Block OrderedReader::read(std::size_t begin, std::size_t count) {
  if (order_ == nullptr) {
    return reader_.read(begin, count);
  }
  const int* rows = order_ + begin;
  view_ = {gather(rows_.x, rows, count, gathered_[0]),
           gather(rows_.y, rows, count, gathered_[1]),
           gather(rows_.weight, rows, count, gathered_[2]),
           gather(rows_.offset, rows, count, gathered_[3]), count};
  return reader_.read(0, count);
}

}  // namespace slrmle
