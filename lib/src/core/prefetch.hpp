#pragma once

#include <cstddef>

namespace laggard {

/// Asks for all of an object to be brought into the cache.
template <class Object>
void prefetch(const Object& object) {
  constexpr std::size_t line = 64;
  const auto* bytes = reinterpret_cast<const std::byte*>(&object);
  for (std::size_t i = 0; i < sizeof(Object); i += line) __builtin_prefetch(bytes + i);
  __builtin_prefetch(bytes + sizeof(Object) - 1);
}

}  // namespace laggard
