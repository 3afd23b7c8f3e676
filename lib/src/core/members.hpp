// Lists of a struct's members with their names, which C++20 cannot work out. Boost.Describe would
// do this, but needs Boost 1.77. Each macro gives the items of a braced list.
#pragma once

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

/// `LAGGARD_MEMBERS(Point, x, y)` is `{"x", &Point::x}, {"y", &Point::y},`.
#define LAGGARD_MEMBERS(Type, ...) LAGGARD_FOR_EACH(LAGGARD_MEMBER, Type, __VA_ARGS__)

/// `LAGGARD_VALUES(point, x, y)` is `{"x", point.x}, {"y", point.y},`.
#define LAGGARD_VALUES(object, ...) LAGGARD_FOR_EACH(LAGGARD_VALUE, object, __VA_ARGS__)

#define LAGGARD_MEMBER(step, Type, name) {BOOST_PP_STRINGIZE(name), &Type::name},
#define LAGGARD_VALUE(step, object, name) {BOOST_PP_STRINGIZE(name), (object).name},
#define LAGGARD_FOR_EACH(item, data, ...) \
  BOOST_PP_SEQ_FOR_EACH(item, data, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))
