// The whole public API. A file that does not call async_compute compiles faster with only the
// headers that it needs, as no other one includes Asio.
#pragma once

#include <laggard/round/async_compute.hpp>

#include <laggard/codes/bacc.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/core/error.hpp>
#include <laggard/io/files.hpp>
#include <laggard/runtime/executor.hpp>
#include <laggard/workloads/lenet5.hpp>
