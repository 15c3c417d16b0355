// Numbers a column of interned strings, whose addresses tell them apart.
#ifndef SLRMLE_TEXT_KEYS_H
#define SLRMLE_TEXT_KEYS_H

#include <cstddef>
#include <functional>
#include <vector>

#include "workers.h"

namespace slrmle {

struct Text {
  const char* bytes;
  std::size_t size;
};

// The order that sorts distinct texts by their bytes, none of which is 0.
std::vector<std::size_t> order_texts(const std::vector<Text>& texts,
                                     Workers& workers);

// Whether a sample suggests under about 10,000 distinct strings. A hash table
// of those stays in the cache, and they take no time to sort.
bool has_few_addresses(const void* addresses, std::size_t count);

// Given one row for each distinct string, returns the order to number them in.
using Arrange =
    std::function<std::vector<std::size_t>(const std::vector<std::size_t>&)>;

// Gives equal addresses equal codes, from 1, and returns a row of each. The
// objects addressed take at least 32 bytes.
std::vector<std::size_t> number_addresses(const void* addresses,
                                          std::size_t count,
                                          const Arrange& arrange, int* codes,
                                          Workers& workers);

}  // namespace slrmle

#endif
