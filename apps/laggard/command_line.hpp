#pragma once

#include <span>

#include "command.hpp"

namespace laggard::cli {

/// Parses the command line, and runs the command that it names or prints the help that it asks for.
/// Throws InputError.
ExitStatus dispatch(std::span<const Command> commands, int argc, const char* const* argv);

}  // namespace laggard::cli
