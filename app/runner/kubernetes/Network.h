#pragma once

#include "app/common/system/File.h"

// The little networking that pods need among themselves. The sockets do not block, and notice a peer that has died.
namespace ty::runner {

/// Its 4 or 16 bytes, or nothing. It asks DNS itself, since a static program cannot load the image's resolver.
std::string addressOfHost(const std::string& host);

sys::File listenOn(int port);
/// Each gives no file if there is no connection to be had now.
sys::File acceptFrom(const sys::File& listener);
sys::File dial(const std::string& address, int port);

} // namespace ty::runner
