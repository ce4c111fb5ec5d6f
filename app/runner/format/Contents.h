#pragma once

#include "app/runner/format/Deputy.h"

// The verbs that move a file's facts and bytes in the message itself, so that they also work on another computer.
namespace ty::run {

Reply describePath(const Request& request);
Reply readParts(const Request& request);
Reply storePiece(const Request& request);

} // namespace ty::run
