#pragma once

#include <QString>

namespace ty::ui {

/// A widget that may hold work which ends with the console. That then asks before it quits.
class Unfinished {
public:
    virtual ~Unfinished() = default;
    /// A sentence, or nothing if nothing would be lost.
    virtual QString lossOnQuit() const = 0;
};

} // namespace ty::ui
