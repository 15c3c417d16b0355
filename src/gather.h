// Reads scattered rows as if they were consecutive.
#ifndef SLRMLE_GATHER_H
#define SLRMLE_GATHER_H

#include <cstddef>

#include "column.h"

namespace slrmle {

// A column of `count` values, at most kBlockRows: values rows[0], rows[1] and
// so on of `column`, which count from 0. It lives in `buffer`.
Column gather(const Column& column, const int* rows, std::size_t count,
              Buffer& buffer);

// Position p holds row order[p], or row p where `order` is null.
class OrderedReader {
 public:
  OrderedReader(const Rows& rows, const int* order)
      : rows_(rows), order_(order), view_(rows), reader_(view_) {}
  OrderedReader(const OrderedReader&) = delete;
  OrderedReader& operator=(const OrderedReader&) = delete;

  // At most kBlockRows positions, valid until the next call.
  Block read(std::size_t begin, std::size_t count);

 private:
  Rows rows_;
  const int* order_;
  Rows view_;
  BlockReader reader_;
  std::array<Buffer, 4> gathered_;
};

}  // namespace slrmle

#endif
