#pragma once

#include "models/client/session/TerminalLink.h"

namespace ty {

QSize sessionSize();
/// A resize is passed on. A signal to end goes through the link, so that the terminal's modes are put back.
void forwardSignals(TerminalLink& link);
/// Standard input, as fast as the link takes it.
void forwardInput(TerminalLink& link);

} // namespace ty
