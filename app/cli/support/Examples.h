#pragma once

namespace CLI {
class App;
}

namespace ty::cli {

/// Gives each command the examples that start with it, as the end of its help.
void addExamples(CLI::App& app);

} // namespace ty::cli
