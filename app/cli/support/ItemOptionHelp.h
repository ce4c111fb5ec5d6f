#pragma once

#include <QString>

namespace ty::cli {

struct OptionHelp {
    const char* value = "VALUE";
    const char* text = "";
};

/// For the options that stand for the keys of a library item, by the option's name without its dashes.
OptionHelp helpOfItemOption(const QString& option);

} // namespace ty::cli
