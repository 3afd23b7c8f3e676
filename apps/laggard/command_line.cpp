// The one file that includes CLI11.
#include "command_line.hpp"

#include <cctype>
#include <sstream>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "core/require.hpp"
#include "core/text.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

constexpr auto introduction =
    R"(Laggard computes a function f on a batch of inputs, across workers that are sometimes late,
and answers on time from the replies that arrived. One batch is a round, and a worker whose
reply is late or lost is a straggler. A scheme is a way to cope with stragglers, for example
by sending the workers copies of the inputs, or blends of them (a code).
)";

constexpr auto overview = R"(Examples:
  laggard showcase
  laggard run --scheme letcc --delay pareto:5ms,1.5 --drop 0.1 --deadline 20ms
  laggard reproduce tail-latency --out results
  laggard run --help

Exit status: 0 done, 1 the run failed, 2 bad usage or input, 130 interrupted.)";

bool is_positional(const Flag& flag) { return std::isupper(flag.name.front()) != 0; }
bool is_switch(const Flag& flag) { return flag.placeholder.empty() && !is_positional(flag); }
std::string spelling(const Flag& flag) { return (is_positional(flag) ? "" : "--") + flag.name; }

/// Lays help out alike in every version of CLI11; newer ones would reflow and indent it.
class Formatter final : public CLI::Formatter {
 public:
  explicit Formatter(std::string examples) : examples_(std::move(examples)) {
    column_width(26);
    label("POSITIONALS", "Positionals");
  }

  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    const std::string usage = make_usage(app, name);
    const std::string lists =
        make_positionals(app) + make_groups(app, mode) + make_subcommands(app, mode);
    return fmt::format("{}\nUsage: {}\n\n{}\n\n{}\n", app->get_description(),
                       trim(usage.substr(usage.find(name))), trim(lists), examples_);
  }

  std::string make_option(const CLI::Option* option, bool positional) const override {
    std::string text =
        fmt::format("  {:{}} ", make_option_name(option, positional) + make_option_opts(option),
                    get_column_width() - 3);
    constexpr std::size_t longest_line = 100;
    const std::string new_line = '\n' + std::string(get_column_width(), ' ');
    for (const char letter : option->get_description()) {
      text += letter == '\n' ? new_line : std::string(1, letter);
      if (text.size() - (text.rfind('\n') + 1) > longest_line)
        text.replace(text.rfind(' '), 1, new_line);
    }
    return text + '\n';
  }

 private:
  std::string examples_;
};

void declare(CLI::App& app, const Command& command) {
  CLI::App& sub = *app.add_subcommand(command.name, command.summary);
  sub.formatter(std::make_shared<Formatter>("Examples:\n" + command.examples));
  sub.group("Commands");
  sub.get_help_ptr()->group("Options");
  for (const Command& inner : command.subcommands) declare(sub, inner);
  if (!command.subcommands.empty()) return;
  for (const Flag& flag : command.flags) {
    CLI::Option* option =
        is_switch(flag) ? sub.add_flag(spelling(flag)) : sub.add_option(spelling(flag));
    option->description(flag.required ? flag.help + " [required]" : flag.help);
    // The last one wins, so that a flag added to a copied command line takes effect.
    option->type_name(flag.placeholder)->group(flag.group)->take_last();
  }
  sub.add_flag("-v,--verbose")->description("Log the details to standard error")->group("Options");
}

/// Reads --flag, which CLI11 gives the value "true", or --flag=VALUE.
bool is_on(const CLI::Option& option) {
  if (option.count() == 0) return false;
  const std::string& typed = option.results().back();
  const std::string value = lower_case(typed);
  if (value == "true" || value == "yes" || value == "on" || value == "1") return true;
  require(value == "false" || value == "no" || value == "off" || value == "0",
          "{} is true or false, not '{}'", option.get_name(), typed);
  return false;
}

/// `name` is the command's full name, such as "plan gradient".
Arguments collect(const CLI::App& sub, const Command& command, const std::string& name) {
  for (const std::string& extra : sub.remaining()) {
    require(extra.starts_with("--"), "unexpected argument '{}'; see laggard {} --help", extra,
            name);
    const std::string typed = extra.substr(2, extra.find('=') - 2);
    const auto meant = likely_meant(typed, names_of(command.flags));
    require(meant.has_value(), "{0} has no flag --{1}; see laggard {0} --help", name, typed);
    refuse("{} has no flag --{}; did you mean {}?", name, typed,
           spelling(find_named(command.flags, "flag", *meant)));
  }
  Arguments arguments;
  for (const Flag& flag : command.flags) {
    const CLI::Option& option = *sub.get_option(spelling(flag));
    require(option.count() > 0 || !flag.required, "{} needs {}; see laggard {} --help", name,
            spelling(flag), name);
    if (option.count() == 0) continue;
    if (is_switch(flag)) {
      arguments.add_switch(flag.name, is_on(option));
      continue;
    }
    const std::string& value = option.results().back();
    require(!value.starts_with("--"), "{} needs a value", spelling(flag));
    arguments.add(flag.name, value);
  }
  return arguments;
}

ExitStatus run_chosen(const CLI::App& app, std::span<const Command> commands,
                      const std::string& prefix) {
  if (!app.remaining().empty()) {
    refuse_name(prefix + "command", app.remaining().front(), names_of(commands));
  }
  if (app.get_subcommands().empty()) {
    print(app.help(prefix.empty() ? "" : "laggard"));
    return ExitStatus::bad_input;
  }
  const CLI::App& sub = *app.get_subcommands().front();
  const Command command = find_named(commands, "command", sub.get_name());
  const std::string name = prefix + command.name;
  if (!command.subcommands.empty()) return run_chosen(sub, command.subcommands, name + ' ');
  set_verbose(is_on(*sub.get_option("--verbose")));
  return command.run(collect(sub, command, name));
}

}  // namespace

ExitStatus dispatch(std::span<const Command> commands, int argc, const char* const* argv) {
  CLI::App app(introduction, "laggard");
  app.formatter(std::make_shared<Formatter>(overview));
  // Newer versions of CLI11 call the default group OPTIONS.
  app.option_defaults()->group("Options");
  app.get_help_ptr()->group("Options");
  app.set_version_flag("--version", "laggard " LAGGARD_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  for (const Command& command : commands) declare(app, command);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }

  return run_chosen(app, commands, "");
}

}  // namespace laggard::cli
